package limit

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type expansionKey struct{}

// withExpansion notes how many times more memory a list takes in the form that the client asks for.
// Only compact JSON is encoded an item at a time.
func withExpansion(r *http.Request) *http.Request {
	expansion := int64(1)
	switch {
	case strings.Contains(strings.ToLower(r.Header.Get("Accept")), "yaml"):
		expansion = 16
	case wantsPretty(r), r.URL.Query().Get("includeObject") == string(metav1.IncludeObject):
		expansion = 4
	}
	return r.WithContext(context.WithValue(r.Context(), expansionKey{}, expansion))
}

// wantsPretty follows the rule of k8s.io/apiserver, which does not export it.
func wantsPretty(r *http.Request) bool {
	if asked := r.URL.Query().Get("pretty"); asked != "" {
		pretty, _ := strconv.ParseBool(asked)
		return pretty
	}
	for _, prefix := range []string{"curl", "Wget", "Mozilla"} {
		if strings.HasPrefix(r.UserAgent(), prefix) {
			return true
		}
	}
	return false
}

func expansionOf(ctx context.Context) int64 {
	expansion, _ := ctx.Value(expansionKey{}).(int64)
	return max(expansion, 1)
}
