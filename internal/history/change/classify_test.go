package change

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const confidential = "confidential"

func web() *appsv1.Deployment {
	d := &appsv1.Deployment{}
	d.Name, d.Spec.Replicas = "web", new(int32(2))
	d.Spec.Template.Spec.Containers = []corev1.Container{{Name: "server", Image: "web:v1", Env: []corev1.EnvVar{{Name: "A"}, {Name: "B"}}}}
	return d
}

func server(d *appsv1.Deployment) *corev1.Container { return &d.Spec.Template.Spec.Containers[0] }

func parse(t *testing.T, d *appsv1.Deployment) *inventory.Object {
	kind, _ := inventory.KindNamed("Deployment")
	o, err := inventory.Parser{}.Parse(kind, d)
	require.NoError(t, err)
	return o
}

func deltaOf(before, after *inventory.Object) Delta {
	return Delta{Ref: after.Ref(), Was: before.Fingerprint(), Before: before, After: after}
}

// edits touch different fields, so any of them can be combined.
var edits = []struct {
	name     string
	edit     func(*appsv1.Deployment)
	class    v1alpha1.ChangeClass
	severity v1alpha1.Severity
}{
	{"replicas", func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(0)) }, v1alpha1.ClassScaling, medium},
	{"image", func(d *appsv1.Deployment) { server(d).Image = "web:v2" }, v1alpha1.ClassDeployment, medium},
	{"chart", func(d *appsv1.Deployment) { d.Labels = map[string]string{"helm.sh/chart": "web-2.0.0"} }, v1alpha1.ClassDeployment, medium},
	{"arguments", func(d *appsv1.Deployment) { server(d).Args = []string{confidential} }, v1alpha1.ClassDeployment, medium},
	{"limits", func(d *appsv1.Deployment) {
		server(d).Resources.Limits = corev1.ResourceList{"cpu": resource.MustParse("1")}
	}, v1alpha1.ClassResources, medium},
	{"an annotation", func(d *appsv1.Deployment) { d.Annotations = map[string]string{"a.b/c": confidential} }, v1alpha1.ClassResources, medium},
	{"ports", func(d *appsv1.Deployment) { server(d).Ports = []corev1.ContainerPort{{ContainerPort: 80}} }, v1alpha1.ClassConfig, low},
	{"an env value", func(d *appsv1.Deployment) {
		server(d).Env = append(server(d).Env, corev1.EnvVar{Name: "C", Value: confidential})
	}, v1alpha1.ClassConfig, low},
	{"an empty env", func(d *appsv1.Deployment) { server(d).Env = append(server(d).Env, corev1.EnvVar{Name: "D"}) }, v1alpha1.ClassConfig, low},
	{"the order of env", func(d *appsv1.Deployment) { slices.Reverse(server(d).Env) }, v1alpha1.ClassConfig, low},
	{"an env reference", func(d *appsv1.Deployment) {
		server(d).Env = append(server(d).Env, corev1.EnvVar{Name: "E", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{Key: "k"}}})
	}, v1alpha1.ClassConfig, medium},
}

func TestEachFieldHasItsClass(t *testing.T) {
	for _, c := range edits {
		edited := web()
		c.edit(edited)
		entry := Classify([]Delta{deltaOf(parse(t, web()), parse(t, edited))}, 1, Transition{})
		assert.Equal(t, []any{c.class, c.severity, 1}, []any{entry.ChangeClass, entry.Severity, len(entry.Changes)}, c.name)
	}
}

func TestTheHeadlineIsTheFirstClassThatFires(t *testing.T) {
	random, order := rand.New(rand.NewPCG(3, 0)), strings.Fields("incident topology scaling deployment resources config")
	for range 500 {
		edited, want := web(), len(order)
		fires := func(class string) { want = min(want, slices.Index(order, class)) }
		for _, i := range random.Perm(len(edits))[:1+random.IntN(4)] {
			edits[i].edit(edited)
			fires(string(edits[i].class))
		}
		before, after := parse(t, web()), parse(t, edited)
		deltas, health := []Delta{deltaOf(before, after)}, Transition{Incident: random.IntN(6) == 0}
		if random.IntN(2) == 0 {
			deltas[0] = deltaOf(after, before) // Undoing a change has the same class.
		}
		if random.IntN(6) == 0 {
			deltas = append(deltas, Delta{Ref: v1alpha1.ResourceRef{Kind: "CronJob", Name: "gone"}, Was: "x"})
			fires("topology")
		}
		if health.Incident {
			fires("incident")
		}

		entry := Classify(deltas, 10, health)
		require.Equal(t, order[want], string(entry.ChangeClass), "%+v", entry)
		require.NotContains(t, fmt.Sprint(entry), confidential)
		slices.Reverse(deltas)
		require.Equal(t, entry.Fingerprint, Classify(deltas, 10, health).Fingerprint)
	}
}

func TestAChangeWithoutItsEarlierManifestIsStillRecorded(t *testing.T) {
	edited := web()
	server(edited).Image = "web:v2"
	delta := deltaOf(parse(t, web()), parse(t, edited))
	delta.Before = nil
	assert.Equal(t, "Deployment web: a field changed.", Classify([]Delta{delta}, 1, Transition{}).Summary)
}
