package inventory

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestConnectionsNameWhatAnApplicationUsesButDoesNotContain(t *testing.T) {
	inShop := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "shop", Name: name} }
	web, released := map[string]string{"app": "web"}, inShop("web")
	released.Annotations = map[string]string{HelmReleaseAnnotation: "prod"}
	pod := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: web}, Spec: corev1.PodSpec{
		ImagePullSecrets: []corev1.LocalObjectReference{{Name: "own"}, {Name: "missing"}, {Name: "Not a name"}},
	}}
	var objects []*Object
	for name, obj := range map[string]runtime.Object{
		"Deployment":  &appsv1.Deployment{ObjectMeta: released, Spec: appsv1.DeploymentSpec{Template: pod}},
		"StatefulSet": &appsv1.StatefulSet{ObjectMeta: inShop("db"), Spec: appsv1.StatefulSetSpec{Template: pod, ServiceName: "headless"}},
		Secret:        &corev1.Secret{ObjectMeta: inShop("own")},
		Service:       &corev1.Service{ObjectMeta: inShop("web"), Spec: corev1.ServiceSpec{Selector: web}},
		Ingress:       &networkingv1.Ingress{ObjectMeta: inShop("web"), Spec: networkingv1.IngressSpec{TLS: []networkingv1.IngressTLS{{SecretName: "tls"}}}},
	} {
		kind, _ := KindNamed(name)
		o, err := Parser{}.Parse(kind, obj)
		require.NoError(t, err)
		objects = append(objects, o)
	}
	got := ConnectionsOf(objects)
	var references []string
	for _, ref := range got.References {
		references = append(references, ref.String())
	}
	assert.ElementsMatch(t, []string{"shop/Secret/missing", "shop/Secret/tls", "shop/ServiceAccount/default", "shop/Service/headless", "shop/Release/prod"}, references)
	assert.Equal(t, []v1alpha1.LabelSet{{Namespace: "shop", Labels: web}}, got.PodLabels)
	assert.Equal(t, got.PodLabels, got.ServiceSelectors)
}

func TestOpenShiftsRotatingPullSecretsAreNoPartOfAnApplication(t *testing.T) {
	kind, _ := KindNamed(Secret)
	for annotation, leftOut := range map[string]bool{openShiftPullSecret: true, "another": false} {
		o, err := Parser{}.Parse(kind, &corev1.Secret{Type: corev1.SecretTypeDockercfg, ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{annotation: "web"}}})
		require.NoError(t, err)
		assert.Equal(t, leftOut, o.LeftOut)
	}
}
