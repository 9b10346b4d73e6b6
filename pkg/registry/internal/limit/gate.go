// Package limit keeps the API server within its memory, whatever clients send and however many of them ask at once.
// Priority and fairness cannot do that: it counts neither bytes nor watches, and it exempts administrators.
package limit

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/emicklei/go-restful/v3"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"k8s.io/apiserver/pkg/endpoints/request"
)

const (
	// largeBody is the size from which a write counts as large.
	largeBody = 32 << 10
	// maxUserName keeps a name from filling the status that records it. A full status could record nothing more.
	maxUserName = 1024
)

// Gate admits the requests for resources. Each sort has a pool of its own, so that no reader delays a decision.
type Gate struct {
	serializer runtime.NegotiatedSerializer
	maxBody    int64

	gets, lists, writes, largeWrites *pool
	// A watch keeps buffers for several objects, so the kinds with large objects get fewer.
	applicationWatches, planWatches, watches *pool
}

// NewGate returns a gate that encodes its refusals with the serializer.
func NewGate(serializer runtime.NegotiatedSerializer, maxBody int64) *Gate {
	return &Gate{
		serializer:         serializer,
		maxBody:            maxBody,
		gets:               newPool("reads", 16, 1000),
		lists:              newPool("lists", 32, 1000),
		writes:             newPool("writes", 16, 1000),
		largeWrites:        newPool("large writes", 2, 100),
		watches:            newPool("watches", 200, 0),
		planWatches:        newPool("watches of plans", 100, 0),
		applicationWatches: newPool("watches of applications", 80, 0),
	}
}

// Filter serves a request when its turn has come, or refuses it.
func (g *Gate) Filter(r *restful.Request, w *restful.Response, next *restful.FilterChain) {
	ctx := r.Request.Context()
	info, known := request.RequestInfoFrom(ctx)
	user, authenticated := request.UserFrom(ctx)
	if !known || !authenticated || !info.IsResourceRequest {
		next.ProcessFilter(r, w)
		return
	}
	var invalid error
	crowded := g.poolFor(info, r.Request).run(ctx, user.GetName(), func() {
		if r.Request.Method != http.MethodGet {
			invalid = g.checkWrite(r.Request, user.GetName())
		}
		if invalid == nil {
			r.Request = withStreaming(withExpansion(r.Request), info)
			next.ProcessFilter(r, w)
		}
	})
	if err := cmp.Or(crowded, invalid); err != nil {
		responsewriters.ErrorNegotiated(err, g.serializer, schema.GroupVersion{Version: "v1"}, w.ResponseWriter, r.Request)
	}
}

func (g *Gate) poolFor(info *request.RequestInfo, r *http.Request) *pool {
	switch {
	case info.Verb == "watch" && info.Resource == "applications":
		return g.applicationWatches
	case info.Verb == "watch" && info.Resource == "protectionplans":
		return g.planWatches
	case info.Verb == "watch":
		return g.watches
	case info.Verb == "list":
		return g.lists
	case info.Verb == "get":
		return g.gets
	case r.ContentLength < 0 || r.ContentLength > largeBody:
		return g.largeWrites
	default:
		return g.writes
	}
}

func (g *Gate) checkWrite(r *http.Request, user string) error {
	if len(user) > maxUserName {
		return apierrors.NewBadRequest(fmt.Sprintf("your user name is too long for Telark to record: it has more than %d bytes", maxUserName))
	}
	body, err := readBody(r, g.maxBody)
	if err != nil {
		return err
	}
	return checkBody(body)
}
