package enforcement

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/freeze/kyverno"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/platform/crdwatch"
	"github.com/telark/apiserver/internal/platform/managed"
)

var (
	// ErrNoKyverno means that the chosen engine cannot take a policy.
	ErrNoKyverno = errors.New("enforcement.engine is kyverno, but Kyverno is missing or older than 1.17: " +
		"the cluster serves no ValidatingPolicy at " + kyverno.GroupVersion.String())
	errKyvernoDown = errors.New("no pod of Kyverno answers")
)

// kyvernoEngine keeps a policy as a ValidatingPolicy. Kyverno may be installed at any time, or never.
type kyvernoEngine struct {
	store
	options   Options
	informers cache.Cache
	crds      metadata.Interface
	// watched is closed once the cache has Kyverno's policies.
	watched chan struct{}
	survey  survey
}

func newKyvernoEngine(mgr ctrl.Manager, objects store, options Options) (*kyvernoEngine, error) {
	crds, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	k := &kyvernoEngine{store: objects, options: options, informers: mgr.GetCache(), crds: crds, watched: make(chan struct{})}
	return k, errors.Join(err, kyverno.AddToScheme(mgr.GetScheme()), mgr.Add(k))
}

// Start has the leader's cache take Kyverno's policies, once their CRD is served.
func (k *kyvernoEngine) Start(ctx context.Context) error {
	waiting, found := context.WithCancel(ctx)
	defer found()
	crdwatch.While(waiting, k.crds, kyverno.GroupVersion.WithResource("validatingpolicies").GroupResource(), func(context.Context) { found() })
	// The CRD may not be established yet, or may get the version only with an upgrade.
	pace := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Steps: math.MaxInt, Cap: 30 * time.Second}
	if pace.DelayFunc().Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		_, err := k.informers.GetInformer(ctx, &kyverno.ValidatingPolicy{})
		return err == nil, nil
	}) == nil {
		close(k.watched)
	}
	return nil
}

func (k *kyvernoEngine) isWatched() bool {
	select {
	case <-k.watched:
		return true
	default:
		return false
	}
}

func (k *kyvernoEngine) changes(h handler.EventHandler) source.Func {
	return func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		go func() {
			select {
			case <-k.watched:
				// That fails only for a missing argument.
				_ = source.Kind[client.Object](k.informers, &kyverno.ValidatingPolicy{}, h).Start(ctx, queue)
			case <-ctx.Done():
			}
		}()
		return nil
	}
}

func (k *kyvernoEngine) install(ctx context.Context, rendered policy.Rendered, owner metav1.OwnerReference) ([]string, error) {
	want, objects := kyverno.Translate(rendered), k.store
	want.OwnerReferences = []metav1.OwnerReference{owner}
	if !k.isWatched() {
		objects.cached = objects.live
	}
	how, err := ensure(ctx, objects, want, func(p *kyverno.ValidatingPolicy) *kyverno.ValidatingPolicySpec { return &p.Spec })
	if isNotServed(err) {
		return nil, ErrNoKyverno
	}
	return finding("the policy", how), blameKyverno(err)
}

// installed misses policies until the cache has them. Their events then have the controllers look again.
func (k *kyvernoEngine) installed(ctx context.Context, selector client.MatchingLabels) (names []string, _ error) {
	if !k.isWatched() {
		return nil, nil
	}
	var policies kyverno.ValidatingPolicyList
	err := k.cached.List(ctx, &policies, client.MatchingLabels(managed.Labels(selector)), client.UnsafeDisableDeepCopy)
	for _, p := range policies.Items {
		names = append(names, p.Name)
	}
	return names, err
}

func (k *kyvernoEngine) unbind(ctx context.Context, name string) error { return k.remove(ctx, name) }

func (k *kyvernoEngine) remove(ctx context.Context, name string) error {
	if !k.isWatched() {
		return nil
	}
	return client.IgnoreNotFound(k.writer.Delete(ctx, &kyverno.ValidatingPolicy{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}

// lingers reports whether Kyverno still has the webhook of a deleted policy, which it can keep for seconds.
func (k *kyvernoEngine) lingers(ctx context.Context, name string) (bool, error) {
	if err := k.live.Get(ctx, client.ObjectKey{Name: name}, &kyverno.ValidatingPolicy{}); !isNotServed(err) {
		return false, err
	}
	var configuration admissionv1.ValidatingWebhookConfiguration
	err := k.live.Get(ctx, client.ObjectKey{Name: kyverno.WebhookConfiguration}, &configuration)
	return slices.ContainsFunc(configuration.Webhooks, func(w admissionv1.ValidatingWebhook) bool {
		return strings.HasSuffix(w.Name, "-"+name)
	}), client.IgnoreNotFound(err)
}

// isNotServed is for a request that names no existing object. It gets NotFound if the CRD has been deleted.
func isNotServed(err error) bool { return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) }

// blameKyverno recognizes kube-apiserver's failure to reach one of Kyverno's webhooks.
func blameKyverno(err error) error {
	if apierrors.IsInternalError(err) && strings.Contains(err.Error(), "failed calling webhook") && strings.Contains(err.Error(), ".kyverno.svc") {
		return fmt.Errorf("%w, so its policies can neither judge a write nor be changed: %w", errKyvernoDown, err)
	}
	return err
}
