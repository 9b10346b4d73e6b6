// Package probe finds out whether the cluster applies a policy, with a dry-run that only that policy objects to.
package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/net"
	rbacv1apply "k8s.io/client-go/applyconfigurations/rbac/v1"
	rbacclient "k8s.io/client-go/kubernetes/typed/rbac/v1"
	"k8s.io/client-go/rest"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/refusal"
)

// An Answer is what a policy did with a probe.
type Answer int

// The answers.
const (
	Silent Answer = iota
	Warned
	Denied
)

// Prober sends probes.
type Prober struct {
	rbac   rest.Interface
	engine policy.Engine
}

// New returns a prober for a cluster with the engine, which may be unknown.
func New(config *rest.Config, client *http.Client, engine policy.Engine) (*Prober, error) {
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = rest.NoWarnings{} // A probe expects a warning in audit mode, so do not show it.
	rbac, err := rbacclient.NewForConfigAndClient(config, client)
	if err != nil {
		return nil, err
	}
	return &Prober{rbac: rbac.RESTClient(), engine: engine}, nil
}

// Policy probes the policy of that name.
func (p *Prober) Policy(ctx context.Context, name string) (Answer, error) {
	hash := refusal.HashIn(name)
	return p.send(ctx, rbacv1apply.ClusterRole(policy.ProbeName(hash)).WithAnnotations(map[string]string{policy.ProbeAnnotation: hash}), name)
}

// ClockReached reports whether the clock that native policies read has reached a time. The chart has the policy that answers.
func (p *Prober) ClockReached(ctx context.Context, t time.Time) (bool, error) {
	answer, err := p.send(ctx, rbacv1apply.ClusterRole("telark-probe-clock").WithLabels(policy.ClockLabels()).
		WithAnnotations(map[string]string{policy.ProbeAnnotation: t.UTC().Format(time.RFC3339)}), "telark-clock")
	return answer == Denied, err
}

var deniedByWebhook = regexp.MustCompile(`^admission webhook "[^"]+" denied the request`)

func (p *Prober) send(ctx context.Context, role *rbacv1apply.ClusterRoleApplyConfiguration, name string) (Answer, error) {
	patch, err := json.Marshal(role)
	if err != nil {
		return Silent, err
	}
	result := p.rbac.Patch(types.ApplyPatchType).Resource("clusterroles").Name(*role.Name).
		Param("dryRun", metav1.DryRunAll).Param("fieldManager", "telark").Body(patch).Do(ctx)
	switch err := result.Error(); {
	case err == nil:
	// Kyverno gives its refusals no code, and kube-apiserver then answers 400.
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), name), apierrors.IsBadRequest(err) && refusal.PolicyIn(err.Error()) == name:
		return Denied, nil
	case !deniedByWebhook.MatchString(err.Error()):
		return Silent, fmt.Errorf("probing the policy %s: %w", name, err)
	// Webhooks come after the native policies, and so hide no answer of theirs. Of two webhooks, only one is heard.
	case p.engine != policy.Native:
		return Silent, fmt.Errorf("another policy refuses the probe of %s; exempt the ClusterRoles named telark-probe-* from it: %w", name, err)
	}
	if slices.ContainsFunc(result.Warnings(), func(w net.WarningHeader) bool { return strings.Contains(w.Text, name) }) {
		return Warned, nil
	}
	return Silent, nil
}
