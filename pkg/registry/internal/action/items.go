package action

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/endpoints/request"
)

// withItems makes the server route subpaths, such as report/ID, to the subresource too.
type withItems struct{}

func (withItems) NewGetOptions() (runtime.Object, bool, string) {
	return &metav1.GetOptions{}, true, ""
}

// itemID returns what follows the resource, the name and the subresource in the request's path.
func itemID(ctx context.Context) (string, bool) {
	if info, ok := request.RequestInfoFrom(ctx); ok && len(info.Parts) > 3 {
		return strings.Join(info.Parts[3:], "/"), true
	}
	return "", false
}
