package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// It runs alone, because its large writes need the webhook's two seconds for themselves.
func TestNoOversizedWriteStopsAttribution(t *testing.T) {
	a := deployApp(t)
	unstorable := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: strings.Repeat("a", 1_100_000)}}
	require.Error(t, admin.Create(t.Context(), unstorable))

	patches := func(user string, obj client.Object, name, patch string) v1alpha1.ChangeLogEntry {
		obj.SetNamespace(a.namespace)
		obj.SetName(name)
		return a.records(func() {
			require.NoError(t, clientAs(t, user, "system:masters").Patch(t.Context(), obj, client.RawPatch(types.MergePatchType, []byte(patch))))
		})
	}
	longName := strings.Repeat("u", 300_000)
	entry := patches(longName, &appsv1.Deployment{}, "web", `{"spec":{"minReadySeconds":1}}`)
	assert.Equal(t, longName[:253]+"...", entry.ChangedBy)

	// Kubernetes allows 256 KiB of annotations, which leaves no room for the stamps.
	full := fmt.Sprintf(`{"metadata":{"annotations":{"%s":null,"telark.io/last-modified-by":null,"a":%q}}}`,
		corev1.LastAppliedConfigAnnotation, strings.Repeat("x", 256<<10-130))
	assert.Equal(t, "erin", patches("erin", &appsv1.Deployment{}, "web", full).ChangedBy)

	// JSON escapes each of these, so the second review has over 7 MB.
	// On a busy machine so large a review can outlast the webhook's timeout, so one of several must get through.
	var authors []string
	for i := 0; i < 10 && (i < 2 || authors[i-1] != "mallory"); i++ {
		padded := fmt.Sprintf(`{"data":{"padding":"%d%s"}}`, i, strings.Repeat("<", 600_000))
		authors = append(authors, patches("mallory", &corev1.ConfigMap{}, "settings", padded).ChangedBy)
	}
	assert.Equal(t, "mallory", authors[len(authors)-1], authors)
}

func TestLongNamesEraseNoViolation(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	for _, write := range []struct{ user, name string }{
		{user: "dave", name: "ordinary"},
		{user: "dave", name: rand.String(1_400_000)},
		{user: rand.String(300_000), name: "last"},
	} {
		role := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: write.name}}
		require.True(t, apierrors.IsForbidden(clientAs(t, write.user, "system:masters").Create(t.Context(), role)))
	}
	r := p.reports(func(c *assert.CollectT, r *v1beta1.PlanReport) { assert.Equal(c, 3, len(r.Violations)) })
	assert.Empty(t, r.Dropped)
	assert.Less(t, len(toJSON(t, r.Violations)), 2000)
}

func TestTheAPIServerRefusesWhatWouldExhaustItAndNamesTheCause(t *testing.T) {
	t.Parallel()
	repeated := func(format string, n int) string {
		entries := make([]string, n)
		for i := range entries {
			entries[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(entries, ", ")
	}
	for _, c := range []struct{ resource, metadata, spec, saying string }{
		{"groups", "", repeated(`"extra%d": 1`, 8000), "unknown field"},
		{"groups", `, "labels": {` + repeated(`"!%d": "a"`, 5000) + "}", "", "are not shown"},
		{"groups", `, "finalizers": [` + repeated(`"a.io/%d"`, 3000) + "]", "", "too many entries"},
		{"groups", `, "annotations": {"a": "` + strings.Repeat("<", 100_000) + `"}`, "", "metadata: Too long"},
		{"accessroles", "", `"scopesAndPermissions": [` + repeated(`{"scope": "%d", "rules": [`+repeated(`"r%d"`, 40)+"]}", 1500) + "]", "are not shown"},
		{"categories", "", `"categories": [` + repeated(`{"name": "c%d"}`, 1500) + "]", "must have at most 1000 items"},
	} {
		body := fmt.Sprintf(`{"metadata": {"name": "large"%s}, "spec": {%s}}`, c.metadata, c.spec)
		out, err := kubectl(t, home).reading(body).try("create -f - --raw /apis/telark.io/v1beta1/namespaces/telark/" + c.resource)
		require.Error(t, err)
		assert.Contains(t, out, c.saying)
		assert.Less(t, len(out), 256<<10, c.saying)
	}

	group := &v1beta1.Group{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: unique("group")}}
	assert.ErrorContains(t, clientAs(t, strings.Repeat("u", 2000), "system:masters").Create(t.Context(), group), "your user name is too long")
}
