package integration

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// capabilityHandle is a handle on a Capability, with kubectl in its namespace.
type capabilityHandle struct {
	shell
	namespace, name string
}

// nameCapability makes a namespace that admits only restricted pods.
func nameCapability(t *testing.T, name string) capabilityHandle {
	namespace := unique("ns")
	require.NoError(t, admin.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}))
	return capabilityHandle{kubectl(t, namespace), namespace, name}
}

func (h capabilityHandle) meta(suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: h.namespace, Name: h.name + suffix}
}

func (h capabilityHandle) object() *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(v1alpha3.GroupVersion.WithKind("Capability"))
	obj.SetNamespace(h.namespace)
	obj.SetName(h.name)
	return obj
}

// put creates the Capability, or replaces its spec, which is in JSON.
func (h capabilityHandle) put(spec string) {
	h.t.Helper()
	obj := h.object()
	obj.Object["spec"] = json.RawMessage(spec)
	err := admin.Create(h.t.Context(), obj)
	if apierrors.IsAlreadyExists(err) {
		err = admin.Patch(h.t.Context(), h.object(), client.RawPatch(types.JSONPatchType, []byte(`[{"op":"add","path":"/spec","value":`+spec+`}]`)))
	}
	require.NoError(h.t, err)
}

func (h capabilityHandle) create(obj client.Object) {
	h.t.Helper()
	require.NoError(h.t, admin.Create(h.t.Context(), obj))
}

// becomes waits for the reason of the condition Ready, and for a text in its message.
func (h capabilityHandle) becomes(reason, saying string) *v1alpha3.Capability {
	h.t.Helper()
	var got *v1alpha3.Capability
	eventually(h.t, func(c *assert.CollectT) {
		obj := h.object()
		require.NoError(c, admin.Get(h.t.Context(), client.ObjectKeyFromObject(obj), obj))
		got = &v1alpha3.Capability{}
		require.NoError(c, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, got))
		ready := meta.FindStatusCondition(got.Status.Conditions, "Ready")
		require.NotNil(c, ready)
		assert.Equal(c, got.Generation, got.Status.ObservedGeneration)
		assert.Equal(c, reason, ready.Reason, ready.Message)
		assert.Contains(c, ready.Message, saying)
	})
	return got
}

func (h capabilityHandle) runs() *v1alpha3.Capability {
	h.t.Helper()
	return h.becomes("Available", "")
}

// childOf waits until the object with the Capability's name and a suffix exists, and passes the checks.
func childOf[T any, P interface {
	*T
	client.Object
}](h capabilityHandle, suffix string, checks ...func(*assert.CollectT, P)) (child P) {
	h.t.Helper()
	eventually(h.t, func(c *assert.CollectT) {
		child = new(T)
		require.NoError(c, admin.Get(h.t.Context(), client.ObjectKey{Namespace: h.namespace, Name: h.name + suffix}, child))
		for _, check := range checks {
			check(c, child)
		}
	})
	return child
}

// children returns those that every Capability has.
func (h capabilityHandle) children() []client.Object {
	h.t.Helper()
	return []client.Object{
		childOf[corev1.ConfigMap](h, "-engine"), childOf[appsv1.Deployment](h, ""),
		childOf[corev1.Service](h, ""), childOf[autoscalingv2.HorizontalPodAutoscaler](h, ""),
	}
}

func (h capabilityHandle) rollsFrom(before *appsv1.Deployment) *appsv1.Deployment {
	h.t.Helper()
	return childOf(h, "", func(c *assert.CollectT, got *appsv1.Deployment) {
		assert.NotEqual(c, before.Spec.Template.Annotations, got.Spec.Template.Annotations)
	})
}

// exposing returns an inline spec with these entries in capability.exposes, and more fields.
func exposing(entries, more string) string {
	return `{"info":{"display":"Till","description":"Takes money"},"capability":{"exposes":[` + entries + `]}` + more + `}`
}

const restPort = `{"type":"rest","port":8080}`
