package enforcement

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/kyverno"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/platform/safetext"
)

// Shortfall returns why the engine would admit writes that the policies refuse, or could take no policy at all.
func (i *Installer) Shortfall(ctx context.Context, policies []policy.Rendered, now time.Time) (shortfall, err error) {
	if i.options.Engine != policy.Kyverno {
		return nil, nil
	}
	setup, err := i.kyverno.setup(ctx, now)
	switch {
	case isNotServed(err):
		return ErrNoKyverno, nil
	case err != nil:
		return nil, err
	case len(setup.ConfigMaps) == 0: // Every namespace has one.
		return fmt.Errorf("cannot check Kyverno's settings: the namespace %s does not exist; set enforcement.kyvernoNamespace", i.options.KyvernoNamespace), nil
	}
	if spots := setup.BlindSpots(policies); len(spots) > 0 {
		return fmt.Errorf("some writes that the plan forbids would get past Kyverno; remove this from Kyverno's settings: %s",
			safetext.Safe(safetext.Clip(strings.Join(spots, "; "), 1000))), nil
	}
	return nil, nil
}

// A survey is the latest reading of Kyverno's setup, which the plans that are reconciled together share.
type survey struct {
	mu    sync.Mutex
	setup kyverno.Setup
	until time.Time
}

func (k *kyvernoEngine) setup(ctx context.Context, now time.Time) (kyverno.Setup, error) {
	k.survey.mu.Lock()
	defer k.survey.mu.Unlock()
	if now.Before(k.survey.until) {
		return k.survey.setup, nil
	}
	var (
		exceptions kyverno.PolicyExceptionList
		configMaps corev1.ConfigMapList
		webhooks   admissionv1.ValidatingWebhookConfiguration
	)
	if err := errors.Join(
		k.live.List(ctx, &kyverno.ValidatingPolicyList{}, client.Limit(1)),
		k.live.List(ctx, &configMaps, client.InNamespace(k.options.KyvernoNamespace)),
		client.IgnoreNotFound(k.live.Get(ctx, client.ObjectKey{Name: kyverno.WebhookConfiguration}, &webhooks)),
	); err != nil {
		return kyverno.Setup{}, err
	}
	// Kyverno's chart can leave this CRD out.
	if err := k.live.List(ctx, &exceptions); err != nil && !isNotServed(err) {
		return kyverno.Setup{}, err
	}
	k.survey.setup = kyverno.Setup{ConfigMaps: configMaps.Items, Exceptions: exceptions.Items, Webhooks: webhooks.Webhooks}
	k.survey.until = now.Add(4 * time.Second)
	return k.survey.setup, nil
}
