package integration

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// objects decodes manifests for the application's namespace, one on each line. APP stands for the application's name.
func (a app) objects(lines string) []*unstructured.Unstructured {
	a.t.Helper()
	objects := decode(a.t, strings.NewReplacer("APP", a.name, "\n{", "\n---\n{").Replace(lines))
	for _, obj := range objects {
		obj.SetNamespace(a.namespace)
	}
	return objects
}

func (a app) creates(user, lines string) []*unstructured.Unstructured {
	a.t.Helper()
	objects, as := a.objects(lines), clientAs(a.t, user, "system:masters")
	for _, obj := range objects {
		require.NoError(a.t, as.Create(a.t.Context(), obj))
	}
	return objects
}

func (a app) merges(user string, obj client.Object, patch string) error {
	return clientAs(a.t, user, "system:masters").Patch(a.t.Context(), obj, client.RawPatch(types.MergePatchType, []byte(patch)))
}

// authorsAfter waits until the entries after a generation name the objects, and returns who changed each Kind/name.
func (a app) authorsAfter(generation int64, objects ...*unstructured.Unstructured) (authors map[string][]string) {
	a.t.Helper()
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		authors = map[string][]string{}
		for _, entry := range status.History.ChangeLog[min(int(generation), len(status.History.ChangeLog)):] {
			for _, changed := range entry.Changes {
				key, by := strings.TrimPrefix(changed.Object, a.namespace+"/"), cmp.Or(changed.ChangedBy, entry.ChangedBy)
				authors[key] = slices.Compact(slices.Concat(authors[key], []string{by}, entry.AlsoChangedBy))
			}
		}
		for _, obj := range objects {
			assert.Contains(c, authors, keyOf(obj))
		}
	})
	return authors
}

func keyOf(obj *unstructured.Unstructured) string { return obj.GetKind() + "/" + obj.GetName() }

func TestTheAuthorIsKnownWhateverKubernetesFillsInLater(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	const (
		own  = `name: one, labels: {app: APP}`
		pods = `template: {metadata: {labels: {app: APP, of: one}}, spec: {containers: [{name: a, image: a}]}}, selector: {matchLabels: {of: one}}`
		job  = `{suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}`
		disk = `accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}`
	)
	objects := a.creates("dan", `{apiVersion: v1, kind: Service, metadata: {`+own+`}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}
{apiVersion: v1, kind: ServiceAccount, metadata: {`+own+`}, secrets: [{name: a, kind: Secret}]}
{apiVersion: v1, kind: ConfigMap, metadata: {generateName: made-, labels: {app: APP}}, data: {}}
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {`+own+`}, spec: {`+disk+`, dataSource: {kind: PersistentVolumeClaim, name: other}}}
{apiVersion: apps/v1, kind: StatefulSet, metadata: {`+own+`}, spec: {replicas: 0, `+pods+`, volumeClaimTemplates: [{metadata: {name: data}, spec: {`+disk+`}}],
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}}}
{apiVersion: apps/v1, kind: DaemonSet, metadata: {`+own+`}, spec: {`+pods+`}}
{apiVersion: batch/v1, kind: Job, metadata: {generateName: run-, labels: {app: APP}}, spec: `+job+`}
{apiVersion: batch/v1, kind: CronJob, metadata: {`+own+`}, spec: {schedule: "@yearly", jobTemplate: {spec: `+job+`}}}
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {`+own+`}, spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: none},
  behavior: {scaleUp: {tolerance: 50m}}}}
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {`+own+`}, spec: {podSelector: {}, ingress: [{}], egress: []}}
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {`+own+`}, spec: {minAvailable: 1}}
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {`+own+`}, rules: []}
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {`+own+`}, roleRef: {kind: Role, name: one}, subjects: [{kind: User, name: a}]}`)
	areBy := func(user string, generation int64, objects ...*unstructured.Unstructured) int64 {
		authors := a.authorsAfter(generation, objects...)
		for _, obj := range objects {
			assert.Equal(t, []string{user}, authors[keyOf(obj)], keyOf(obj))
		}
		return a.stored().Status.History.Generation
	}
	generation := areBy("dan", 1, objects...)

	for _, obj := range objects {
		require.NoError(t, a.merges("erin", obj, `{"metadata":{"annotations":{"note":"a"}}}`))
	}
	generation = areBy("erin", generation, objects...)

	service := objects[0]
	for i, spec := range []string{`{"type":"ClusterIP"}`, `{"type":"NodePort"}`, `{"type":"ExternalName","externalName":"example.com"}`} {
		user := []string{"dan", "erin"}[i%2]
		entry := a.records(func() { require.NoError(t, a.merges(user, service, `{"spec":`+spec+`}`)) })
		assert.Equal(t, []any{v1alpha1.ClassConfig, user, "spec.type"}, []any{entry.ChangeClass, entry.ChangedBy, entry.Changes[0].Field}, spec)
		generation = entry.Generation
	}

	for _, obj := range objects {
		require.NoError(t, clientAs(t, "frank", "system:masters").Delete(t.Context(), obj, client.PropagationPolicy("Background")))
	}
	areBy("frank", generation, objects...)
}

func TestAFailedRequestIsNeverBlamed(t *testing.T) {
	t.Parallel()
	a, bob := deployApp(t), clientAs(t, "bob", "system:masters")
	const manifests = `{apiVersion: v1, kind: Service, metadata: {name: one, labels: {app: APP}}, spec: {type: NodePort, ports: [{port: 80}]}}
{apiVersion: v1, kind: ConfigMap, metadata: {name: one, labels: {app: APP}, finalizers: [example.com/keep]}}`
	objects := a.creates("alice", manifests)
	service, settings := objects[0], objects[1]
	isAlices := func(generation int64, objects ...*unstructured.Unstructured) int64 {
		for object, authors := range a.authorsAfter(generation, objects...) {
			assert.Equal(t, []string{"alice"}, authors, object)
		}
		return a.stored().Status.History.Generation
	}
	for _, same := range a.objects(manifests) {
		require.True(t, apierrors.IsAlreadyExists(bob.Create(t.Context(), same)))
	}
	generation := isAlices(1, objects...)

	stale := settings.DeepCopy()
	require.NoError(t, a.merges("alice", service, `{"spec":{"ports":[{"port":81}]}}`))
	require.True(t, apierrors.IsInvalid(a.merges("bob", service, `{"spec":{"ports":[{"port":81,"nodePort":1}]}}`)))
	require.NoError(t, a.merges("alice", settings, `{"data":{"a":"b"}}`))
	require.True(t, apierrors.IsConflict(bob.Update(t.Context(), stale)))
	generation = isAlices(generation, objects...)

	require.True(t, apierrors.IsConflict(bob.Delete(t.Context(), settings, client.Preconditions{UID: new(types.UID("another"))})))
	require.NoError(t, clientAs(t, "alice", "system:masters").Delete(t.Context(), settings))
	require.NoError(t, bob.Delete(t.Context(), settings))
	require.NoError(t, a.merges("bob", settings, `{"metadata":{"finalizers":null}}`))
	isAlices(generation, settings)
}

func TestEachFieldHasItsOwnAuthorWhenSeveralWriteOneObjectAtOnce(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	const note = `{"metadata":{"annotations":{"note":"%s"}}}`
	// The writes nearly always fall into one generation, but each field has the same author if they do not.
	awaitAuthors := func(generation int64, want map[string]string) int64 {
		a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
			authors := map[string]string{}
			for _, entry := range status.History.ChangeLog[min(int(generation), len(status.History.ChangeLog)):] {
				for _, changed := range entry.Changes {
					if _, wanted := want[changed.Field]; wanted {
						authors[changed.Field] = cmp.Or(changed.ChangedBy, entry.ChangedBy)
					}
				}
			}
			assert.Equal(c, want, authors)
		})
		return a.stored().Status.History.Generation
	}

	objects := a.creates("dan", `{apiVersion: v1, kind: Secret, metadata: {name: one, labels: {app: APP}}, stringData: {key: a}}
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: one, labels: {app: APP}}, spec: {replicas: 0, selector: {matchLabels: {of: one}},
  template: {metadata: {labels: {app: APP, of: one}}, spec: {containers: [{name: a, image: a}]}}}}`)
	secret, set := objects[0], objects[1]
	for _, obj := range objects {
		require.NoError(t, a.merges("annotator", obj, fmt.Sprintf(note, "new")))
	}
	generation := awaitAuthors(1, map[string]string{"resources": "dan"})

	require.NoError(t, a.merges("erin", set, `{"spec":{"template":{"spec":{"containers":[{"name":"a","image":"b"}]}}}}`))
	require.NoError(t, a.merges("frank", secret, `{"stringData":{"key":"b"}}`))
	for _, obj := range objects {
		require.NoError(t, a.merges("annotator", obj, fmt.Sprintf(note, "changed")))
	}
	awaitAuthors(generation, map[string]string{
		"spec.template.spec.containers[a].image": "erin", "data[key]": "frank", "metadata.annotations[note]": "annotator",
	})
}

func TestWritesThatNeverPauseKeepTheirAuthor(t *testing.T) {
	t.Parallel()
	a, erin := deployApp(t), clientAs(t, "erin", "system:masters")
	settings := a.creates("dan", `{apiVersion: v1, kind: ConfigMap, metadata: {name: one, labels: {app: APP}}}`)[0]
	a.authorsAfter(1, settings)
	generation := a.stored().Status.History.Generation

	// This is faster than the author log's batches, so a record is on its way when discovery cuts the burst short.
	pace, deadline := time.Tick(70*time.Millisecond), time.Now().Add(patience)
	for i := 0; i%10 != 0 || a.stored().Status.History.Generation == generation; i++ {
		require.True(t, (<-pace).Before(deadline), "the writes never became a generation")
		require.NoError(t, erin.Patch(t.Context(), settings, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"data":{"n":"%d"}}`, i))))
	}
	require.NoError(t, a.merges("erin", settings, `{"data":{"last":"write"}}`))
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		last := status.History.ChangeLog[len(status.History.ChangeLog)-1]
		assert.True(c, slices.ContainsFunc(last.Changes, func(f v1alpha1.FieldChange) bool { return f.Field == "data[last]" }))
	})
	assert.Equal(t, []string{"erin"}, a.authorsAfter(generation, settings)[keyOf(settings)])
}
