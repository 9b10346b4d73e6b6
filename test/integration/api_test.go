package integration

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func group(name, spec string) string {
	return `{apiVersion: telark.io/v1beta1, kind: Group, metadata: {name: ` + name + `}, spec: ` + spec + `}`
}

func TestTheBuiltInObjectsExistAndGitCanTakeThemOver(t *testing.T) {
	t.Parallel()
	telark := kubectl(t, home)
	all := telark.do("get telark -o name")
	for _, name := range []string{"telarkconfig.telark.io/default", "category.telark.io/categories", "accessrole.telark.io/r-00000-0000-0001"} {
		assert.Equal(t, 1, strings.Count(all, name), name)
	}
	assert.NotContains(t, all, "session.telark.io")
	assert.Contains(t, telark.do("get tcat categories -o jsonpath={.spec.categories[*].name}"), "Production Staging Development")

	telark.reading(`{apiVersion: telark.io/v1beta1, kind: Category, metadata: {name: categories}, spec: {categories: [{name: Canary, scope: plan-environments}]}}`).
		do("apply --server-side -f -")
	for _, environment := range []string{"canary", "Staging"} {
		spec := planSpec("anywhere", v1alpha1.BlockCreate)
		spec.EnvironmentRef = environment
		createPlan(t, spec)
	}
}

func TestStampsComeFromTheCaller(t *testing.T) {
	t.Parallel()
	telark, name := kubectl(t, home), unique("group")
	stamps := "get tgroup " + name + " -o jsonpath={.spec.createdBy},{.spec.lastUpdatedBy},{.metadata.generation}"

	assert.Contains(t, telark.as(robot).apply(group(name, "{createdBy: ceo}")), "Warning: spec.createdBy is set by the server")
	assert.Equal(t, "flux,flux,1", telark.do(stamps))
	telark.do("label tgroup " + name + " a=b")
	telark.do(`patch tgroup ` + name + ` -p '{"spec":{"createdBy":"ceo","lastUpdatedBy":null}}'`)
	assert.Equal(t, "flux,flux,1", telark.do(stamps))
	telark.do(`patch tgroup ` + name + ` --type=strategic -p '{"spec":{"description":"new"}}'`)
	assert.Equal(t, "flux,admin,2", telark.do(stamps))
}

func TestApplyingTheSameFileAgainWritesNothing(t *testing.T) {
	t.Parallel()
	p, flux := newPlan(t), fluxApplier(clientAs(t, robot))
	spec := inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate))
	spec.TagRefs, spec.Description, spec.CreatedBy = []string{}, new("dropped later"), "forged"
	sync := func() ssa.Action {
		change, err := flux.Apply(t.Context(), decode(t, p.manifest(spec))[0], ssa.DefaultApplyOptions())
		require.NoError(t, err)
		return change.Action
	}
	assert.Equal(t, ssa.CreatedAction, sync())
	p.approve()
	before := p.settles(v1alpha1.PhaseActive)
	assert.NotNil(t, before.Spec.TagRefs, "[] stays []")

	assert.Equal(t, ssa.UnchangedAction, sync())
	kubectl(t, home).reading(p.manifest(spec)).do("apply --server-side --field-manager=kustomize-controller -f -")
	assert.Equal(t, before.ResourceVersion, p.stored().ResourceVersion)

	spec.Description = nil
	assert.Equal(t, ssa.ConfiguredAction, sync())
	after := p.settles(v1alpha1.PhaseActive)
	assert.Nil(t, after.Spec.Description)
	assert.Equal(t, v1alpha1.ApprovalApproved, after.Status.Approval.State)
}

func TestConcurrentPatchesAreAllKept(t *testing.T) {
	t.Parallel()
	name := unique("group")
	kubectl(t, home).reading(group(name, "{}")).do("create -f -")
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() {
			assert.NoError(t, admin.Patch(t.Context(), &v1beta1.Group{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: name}},
				client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"labels":{"l%d":"x"}}}`, i))))
		})
	}
	wg.Wait()
	var got v1beta1.Group
	require.NoError(t, admin.Get(t.Context(), client.ObjectKey{Namespace: home, Name: name}, &got))
	assert.Len(t, got.Labels, 12)
}

func TestGarbageIsCollectedWhicheverVersionOwnsIt(t *testing.T) {
	t.Parallel()
	telark := kubectl(t, home)
	for _, version := range []string{"v1alpha1", "v1beta1"} {
		owner, dependent := unique("owner"), unique("dependent")
		uid := telark.reading(group(owner, "{}")).do("create -f - -o jsonpath={.metadata.uid}")
		owned := `, ownerReferences: [{apiVersion: telark.io/` + version + `, kind: Group, name: ` + owner + `, uid: "` + uid + `"}]`
		telark.apply(group(dependent+owned, "{}") + "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + dependent + owned + "}}")

		telark.do("delete --cascade=foreground tgroup " + owner)
		awaitsDeletion(t, &v1beta1.Group{}, home, dependent)
		awaitsDeletion(t, &corev1.ConfigMap{}, home, dependent)
	}
}

func TestAStreamingListEndsWithItsBookmark(t *testing.T) {
	t.Parallel()
	batch := unique("batch")
	kubectl(t, home).apply(group(batch+", labels: {batch: "+batch+"}", "{}"))
	for name, c := range map[string]struct {
		list    client.ObjectList
		options []client.ListOption
		atLeast int
	}{
		"empty":    {&v1beta1.UserList{}, []client.ListOption{client.InNamespace("default")}, 0},
		"full":     {&v1beta1.AccessRoleList{}, nil, 4},
		"filtered": {&v1beta1.GroupList{}, []client.ListOption{client.MatchingLabels{"batch": batch}}, 1},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		stream, err := admin.Watch(ctx, c.list, append(c.options, &client.ListOptions{Raw: &metav1.ListOptions{
			SendInitialEvents: new(true), AllowWatchBookmarks: true, ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan, TimeoutSeconds: new(int64(60)),
		}})...)
		if apierrors.IsInvalid(err) && strings.Contains(err.Error(), "WatchList feature gate") {
			cancel()
			t.Skip("this kube-apiserver serves no streaming lists, as is the default in Kubernetes 1.33")
		}
		require.NoError(t, err)
		added, event := 0, <-stream.ResultChan()
		for ; event.Type == watch.Added; event = <-stream.ResultChan() {
			added++
		}
		require.Equal(t, watch.Bookmark, event.Type, name)
		assert.Equal(t, "true", event.Object.(client.Object).GetAnnotations()[metav1.InitialEventsAnnotationKey], name)
		assert.GreaterOrEqual(t, added, c.atLeast, name)
		cancel()
	}
}

func TestEveryReferenceInTheOpenAPIDocumentsResolves(t *testing.T) {
	t.Parallel()
	telark := kubectl(t, home)
	for _, path := range []string{"/openapi/v2", "/openapi/v3/apis/telark.io/v1beta1"} {
		telark.awaits("get --raw "+path, "io.telark.v1beta1.PlanApproval")
		text := telark.do("get --raw " + path)
		var document struct {
			Definitions map[string]json.RawMessage
			Components  struct{ Schemas map[string]json.RawMessage }
		}
		require.NoError(t, json.Unmarshal([]byte(text), &document))
		models := document.Definitions
		if models == nil {
			models = document.Components.Schemas
		}
		references := regexp.MustCompile(`"\$ref": ?"#/(?:definitions|components/schemas)/([^"]+)"`).FindAllStringSubmatch(text, -1)
		require.NotEmpty(t, references)
		for _, reference := range references {
			require.NotNil(t, models[reference[1]], "%s: %s", path, reference[1])
		}
		for name := range models {
			assert.NotContains(t, name, "/")
		}
		assert.NotContains(t, text, "__internal")
	}
	assert.Contains(t, telark.do("explain tplan.spec.policies.templateID"), "block-image-tags")
	assert.NotContains(t, telark.do("get --raw /openapi/v3/apis/telark.io/v1beta1"), "protobuf\":")
}

func TestNamespaceDeletionResumesAfterAnOutage(t *testing.T) {
	namespace, telark := newNamespace(t), kubectl(t, home)
	whileDown(t, func() {
		telark.do("delete --wait=false namespace " + namespace)
		eventually(t, func(c *assert.CollectT) {
			var stuck corev1.Namespace
			require.NoError(c, admin.Get(t.Context(), client.ObjectKey{Name: namespace}, &stuck))
			assert.Contains(c, fmt.Sprint(stuck.Status.Conditions), "telark.io/v1beta1")
		})
	})
	t.Parallel() // The namespace controller has backed off, and the other tests need not wait for it.
	awaitsDeletion(t, &corev1.Namespace{}, "", namespace)
}
