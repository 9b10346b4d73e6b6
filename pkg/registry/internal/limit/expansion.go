package limit

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/endpoints/request"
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

type streamKey struct{}

// withStreaming marks a request for a list of whole objects in compact JSON.
func withStreaming(r *http.Request, info *request.RequestInfo) *http.Request {
	accept := r.Header.Get("Accept")
	// A parameter asks for a table, or for metadata only.
	if info.Verb != "list" || wantsPretty(r) || strings.Contains(accept, "as=") || strings.Contains(strings.ToLower(accept), "yaml") {
		return r
	}
	return r.WithContext(context.WithValue(r.Context(), streamKey{}, true))
}

// CanStream reports whether the response to the request of ctx is the list as it is, in compact JSON.
func CanStream(ctx context.Context) bool { return ctx.Value(streamKey{}) != nil }
