package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// benchApp is a Deployment with no pods, and ConfigMaps, under a watch of its Application.
type benchApp struct {
	b       *testing.B
	objects []client.Object
	events  watch.Interface
	latest  *v1alpha1.Application
	edits   int
}

func newBenchApp(b *testing.B, namespace string, objects int) *benchApp {
	name := unique("bench")
	labels := map[string]string{"app": name}
	meta := metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}
	a := &benchApp{b: b, latest: &v1alpha1.Application{}, objects: []client.Object{&appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "c"}}}},
	}}}}
	for i := 1; i < objects; i++ {
		meta.Name = fmt.Sprint(name, "-", i)
		a.objects = append(a.objects, &corev1.ConfigMap{ObjectMeta: *meta.DeepCopy()})
	}
	var err error
	a.events, err = admin.Watch(b.Context(), &v1alpha1.ApplicationList{}, client.InNamespace(home), client.MatchingFields{"metadata.name": name})
	require.NoError(b, err)
	require.NoError(b, client.IgnoreAlreadyExists(admin.Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})))
	for _, obj := range a.objects {
		require.NoError(b, admin.Create(b.Context(), obj))
	}
	return a
}

func (a *benchApp) edit() {
	a.edits++
	for _, obj := range a.objects {
		require.NoError(a.b, admin.Patch(a.b.Context(), obj, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"labels":{"edit":"%d"}}}`, a.edits))))
	}
}

func (a *benchApp) await(reached func(*v1alpha1.ApplicationStatus) bool) {
	for !reached(&a.latest.Status) {
		a.latest = (<-a.events.ResultChan()).Object.(*v1alpha1.Application)
	}
}

func (a *benchApp) nextGeneration() {
	current := a.latest.Status.History.Generation
	a.await(func(s *v1alpha1.ApplicationStatus) bool { return s.History.Generation > current })
}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}

func report(b *testing.B, name string, samples []time.Duration) {
	slices.Sort(samples)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(samples[len(samples)/2].Seconds()*1000, name+"median-ms")
	b.ReportMetric(samples[len(samples)-1].Seconds()*1000, name+"max-ms")
}

func BenchmarkLastWriteToHistory(b *testing.B) {
	a := newBenchApp(b, unique("ns"), 3)
	a.nextGeneration()
	var samples []time.Duration
	for b.Loop() {
		a.edit()
		samples = append(samples, timed(a.nextGeneration))
	}
	report(b, "", samples)
}

func BenchmarkRollbackOfTenObjects(b *testing.B) {
	a := newBenchApp(b, unique("ns"), 10)
	a.nextGeneration()
	var samples []time.Duration
	for b.Loop() {
		request := &v1beta1.Rollback{Spec: v1beta1.RollbackSpec{Generation: a.latest.Status.History.Generation}}
		a.edit()
		a.nextGeneration()
		samples = append(samples, timed(func() {
			require.NoError(b, admin.SubResource("rollback").Create(b.Context(), (*v1beta1.Application)(a.latest.DeepCopy()), request))
			a.await(func(s *v1alpha1.ApplicationStatus) bool {
				return slices.ContainsFunc(s.Rollbacks, func(r v1alpha1.RollbackRecord) bool { return r.ID == request.Status.Rollback.ID && r.Finished() })
			})
		}))
		require.Equal(b, v1alpha1.RollbackSuccess, a.latest.Status.Rollbacks[len(a.latest.Status.Rollbacks)-1].Status)
		a.nextGeneration()
	}
	report(b, "", samples)
}

// BenchmarkObservedWrite alternates between a namespace that the webhook covers and kube-system,
// which it does not.
func BenchmarkObservedWrite(b *testing.B) {
	var observer admissionv1.MutatingWebhookConfiguration
	require.NoError(b, admin.Get(b.Context(), client.ObjectKey{Name: "telark-observer"}, &observer))
	require.Contains(b, observer.Webhooks[0].NamespaceSelector.MatchExpressions[0].Values, metav1.NamespaceSystem)
	observed, unobserved := newBenchApp(b, unique("ns"), 1), newBenchApp(b, metav1.NamespaceSystem, 1)
	var with, without []time.Duration
	for b.Loop() {
		for range 20 {
			// Each write has the cluster to itself, and not the controllers' answer to the one before.
			time.Sleep(30 * time.Millisecond)
			with = append(with, timed(observed.edit))
			time.Sleep(30 * time.Millisecond)
			without = append(without, timed(unobserved.edit))
		}
	}
	require.NotEmpty(b, observed.objects[0].GetAnnotations()["telark.io/last-modified-by"])
	report(b, "observed-", with)
	report(b, "unobserved-", without)
}

// BenchmarkIdleWrites counts what changes in Telark's namespace, leases aside, in a second of idleness.
func BenchmarkIdleWrites(b *testing.B) {
	a := newBenchApp(b, unique("ns"), 3)
	a.nextGeneration()
	versions := func() (all []string) {
		for _, kind := range []string{"applications.v1alpha1.telark.io", "protectionplans.v1alpha1.telark.io", "telarkconfigs.v1alpha1.telark.io", "configmaps", "secrets", "events"} {
			out, err := box.Command(b.Context(), "kubectl", "get", kind, "-n", home, "-o", `jsonpath={range .items[*]}{.metadata.uid}{.metadata.resourceVersion} {end}`).Output()
			require.NoError(b, err)
			all = append(all, strings.Fields(string(out))...)
		}
		return all
	}
	time.Sleep(3 * time.Second) // The other benchmarks' last entries.
	before := versions()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(slices.DeleteFunc(versions(), func(v string) bool { return slices.Contains(before, v) }))), "objects-written")
}
