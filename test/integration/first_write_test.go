package integration

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/verdict"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestTheFirstWriteAfterAPlanIsActiveIsOnRecord(t *testing.T) {
	t.Parallel()
	for i := range 4 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			namespace := newNamespace(t)
			p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
			require.Error(t, admin.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "first"}}))
			p.hasViolations("refused admin CREATE ConfigMap/first block-create 1")
		})
	}
}

// laggingCache lists one plan, at an earlier version.
type laggingCache struct {
	client.Reader
	plan v1alpha1.ProtectionPlan
}

func (c laggingCache) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	list.(*v1alpha1.ProtectionPlanList).Items = []v1alpha1.ProtectionPlan{c.plan}
	return nil
}

func TestAPlanIsJudgedActiveAlthoughTheCacheIsOneVersionBehind(t *testing.T) {
	t.Parallel()
	for name, delay := range map[string]time.Duration{"at once": -time.Minute, "when its window opens": 6 * time.Second} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			namespace, p := newNamespace(t), newPlan(t)
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			versions, err := admin.Watch(ctx, &v1alpha1.ProtectionPlanList{}, client.InNamespace(home), client.MatchingFields{"metadata.name": p.name})
			require.NoError(t, err)
			served := p.served()
			served.Spec = between(planSpec(namespace, v1alpha1.BlockCreate), time.Now().Add(delay), time.Now().Add(time.Hour))
			require.NoError(t, clientAs(t, author).Create(ctx, served))

			cache := laggingCache{Reader: admin}
			for event := range versions.ResultChan() {
				version, ok := event.Object.(*v1alpha1.ProtectionPlan)
				require.True(t, ok, "the watch has failed: %v", event.Object)
				if meta.IsStatusConditionTrue(version.Status.Conditions, v1alpha1.ConditionActive) {
					break
				}
				cache.plan = *version
			}

			judge := verdict.NewJudge(cache, home, policy.Platform{}, clock.RealClock{})
			cached, err := judge.Active(ctx, namespace)
			require.NoError(t, err)
			assert.Empty(t, cached)
			current, err := judge.ActiveNow(ctx, namespace, admin)
			require.NoError(t, err)
			assert.Len(t, current, 1)
		})
	}
}
