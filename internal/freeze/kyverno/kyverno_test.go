package kyverno_test

import (
	"encoding/json"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/internal/freeze/kyverno"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var now = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func render(t *testing.T, engine policy.Engine, scope v1alpha1.PlanScope, templates ...v1alpha1.TemplateID) []policy.Rendered {
	spec := &v1alpha1.ProtectionPlanSpec{
		Scope: scope, Mode: v1alpha1.ModeEnforce, TimeMode: v1alpha1.TimeModeTimeRange,
		TimeRange: &v1alpha1.TimeRange{StartAt: "2027-03-01T11:00:00Z", EndAt: "2027-03-01T13:00:00Z"},
		// Text that looks like what the translation replaces.
		Description: new(policy.ClockNow + " {{ request }}"),
	}
	for _, id := range templates {
		spec.Policies = append(spec.Policies, v1alpha1.PlanPolicy{TemplateID: id})
	}
	plan := policy.Plan{Name: "holiday", Spec: spec, Scope: policy.ScopeOf(scope, "shop/Deployment/web"), Clocked: true}
	rendered, err := policy.Platform{Engine: engine}.Render(plan, now)
	require.NoError(t, err)
	return rendered
}

var (
	shop = v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: []string{"shop"}}
	web  = v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications, ApplicationRefs: []string{"web"}}
)

func TestKubeAPIServerCanEvaluateEveryMatchConditionOfATranslation(t *testing.T) {
	native, rendered := render(t, policy.Native, shop, v1alpha1.BlockAll)[0], render(t, policy.Kyverno, shop, v1alpha1.BlockAll)[0]
	translated := kyverno.Translate(rendered)
	assert.NotEqual(t, native.Policy.Name, translated.Name)
	assert.Nil(t, translated.Spec.ParamKind)
	assert.Equal(t, admissionv1.Fail, *translated.Spec.FailurePolicy)
	for _, condition := range translated.Spec.MatchConditions {
		assert.NotRegexp(t, `time\.now|params|variables`, condition.Expression)
	}
	validation := translated.Spec.Validations[0]
	assert.Contains(t, validation.Expression, "time.now()")
	assert.NotContains(t, validation.Expression, "params")
	assert.NotContains(t, validation.MessageExpression, "time.now()", "the description stays text")
}

// In Kyverno a missing object is an empty map.
func TestNoTemplateComparesAnObjectWithNull(t *testing.T) {
	for _, scope := range []v1alpha1.PlanScope{shop, web} {
		encoded, err := json.Marshal(render(t, policy.Kyverno, scope,
			v1alpha1.BlockAll, v1alpha1.BlockCreate, v1alpha1.BlockUpdate, v1alpha1.BlockDelete, v1alpha1.BlockImageTags, v1alpha1.BlockReplicaScaling,
			v1alpha1.BlockStorageChanges, v1alpha1.BlockConfigSecretResourceChanges, v1alpha1.BlockWorkloadConfigMountChanges,
			v1alpha1.BlockOperatorUpgrades, v1alpha1.BlockExec))
		require.NoError(t, err)
		assert.Empty(t, regexp.MustCompile(`\b(object|oldObject)\)? [!=]= null`).FindAllString(string(encoded), -1))
	}
}

func TestBlindSpotsAreTheSettingsThatHideAForbiddenWrite(t *testing.T) {
	const notIn = `{"namespaceSelector":{"matchExpressions":[{"key":"kubernetes.io/metadata.name","operator":"NotIn","values":`
	for _, c := range []struct {
		template   v1alpha1.TemplateID
		key, value string
		blind      bool
	}{
		{v1alpha1.BlockAll, "resourceFilters", "[Event,*,*] [*/*,kube-system,*] [Node/?*,*,*] [ClusterRole,*,kyverno:admin] [Secret,kyverno,tls.*]", false},
		{v1alpha1.BlockAll, "resourceFilters", "[*/*,sh*,*]", true},
		{v1alpha1.BlockAll, "resourceFilters", "[Binding,*,*]", true},
		{v1alpha1.BlockAll, "resourceFilters", "[Pod/binding,*,*]", true},
		{v1alpha1.BlockUpdate, "resourceFilters", "[Event,*,*]\n[ConfigMap,shop,settings]", true},
		{v1alpha1.BlockImageTags, "resourceFilters", "[ReplicaSet,*,*]", true},
		{v1alpha1.BlockImageTags, "resourceFilters", "[apps/v1/Deployment,*,*]", true},
		{v1alpha1.BlockImageTags, "resourceFilters", "[v1/Pod,*,*]", true},
		{v1alpha1.BlockImageTags, "resourceFilters", "[ReplicaSet/?*,*,*] [Pod/binding,*,*] [ConfigMap,*,*]", false},
		{v1alpha1.BlockReplicaScaling, "resourceFilters", "[ReplicaSet/?*,*,*]", true},
		{v1alpha1.BlockExec, "resourceFilters", "[Pod/exec,*,*]", true},
		{v1alpha1.BlockExec, "resourceFilters", "[ReplicaSet,*,*] [Pod,*,*]", false},
		{v1alpha1.BlockAll, "excludeGroups", "system:nodes", false},
		{v1alpha1.BlockAll, "excludeGroups", "system:nodes, system:masters", true},
		{v1alpha1.BlockAll, "excludeUsernames", "!dave,system:kube-scheduler", false},
		{v1alpha1.BlockAll, "excludeClusterRoles", "cluster-admin", true},
		{v1alpha1.BlockAll, "matchConditions", `[{"name":"x","expression":"false"}]`, true},
		{v1alpha1.BlockAll, "webhooks", notIn + `["kube-system"]}]}}`, false},
		{v1alpha1.BlockAll, "webhooks", notIn + `["shop"]}]}}`, true},
		{v1alpha1.BlockAll, "webhooks", `{"namespaceSelector":{"matchExpressions":[{"key":"skip","operator":"DoesNotExist"}]}}`, true},
		{v1alpha1.BlockAll, "webhooks", `{"objectSelector":{"matchLabels":{"checked":"yes"}}}`, true},
	} {
		setup := kyverno.Setup{ConfigMaps: []corev1.ConfigMap{{Data: map[string]string{c.key: c.value}}}}
		assert.Equal(t, c.blind, len(setup.BlindSpots(render(t, policy.Kyverno, shop, c.template))) > 0, "%s, %s: %s", c.template, c.key, c.value)
	}
}

func TestAWebhookThatFailsOpenIsABlindSpot(t *testing.T) {
	policies := render(t, policy.Kyverno, shop, v1alpha1.BlockAll)
	for failure, want := range map[string][]string{"fail": nil, "ignore": {"forceFailurePolicyIgnore"}} {
		webhook := admissionv1.ValidatingWebhook{Name: "vpol.validate.kyverno.svc-" + failure + "-finegrained-" + policies[0].Policy.Name}
		assert.Equal(t, want, kyverno.Setup{Webhooks: []admissionv1.ValidatingWebhook{webhook}}.BlindSpots(policies))
	}
}
