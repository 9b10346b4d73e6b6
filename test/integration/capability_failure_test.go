package integration

import (
	"strings"
	"testing"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

func TestABadCapabilityFailsKeepsWhatRunsAndRecovers(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, "till")
	h.put(exposing(restPort, ""))
	h.runs()
	files, pods := childOf[corev1.ConfigMap](h, "-engine"), childOf[appsv1.Deployment](h, "").Spec
	h.do("create quota no-ingress --hard=count/ingresses.networking.k8s.io=0")
	h.awaits("get quota no-ingress -o jsonpath={.status.used}", "ingresses")

	for _, c := range []struct{ spec, reason, saying string }{
		{`{}`, "InvalidSpec", "neither"},
		{exposing(restPort, `,"specRef":{"configMap":"x"}`), "InvalidSpec", "both"},
		{`{"specRef":{"configMap":"../x"}}`, "InvalidSpec", "not the name of a ConfigMap"},
		{`{"specRef":{"configMap":"till-engine"}}`, "InvalidSpec", "generated"},
		{`{"capability":{"exposes":[` + restPort + `]}}`, "InvalidSpec", "needs info.display"},
		{exposing(restPort+","+restPort, ""), "InvalidSpec", "capability.exposes[1].port 8080 is taken"},
		{exposing(`{"type":"rest","port":65536}`, ""), "InvalidSpec", "from 1 to 65535"},
		{exposing(restPort, `,"binds":[{"location":"file:///./../etc/passwd"}]`), "InvalidSpec", "binds[0].location must be a file below /app"},
		{exposing(restPort, `,"binds":[{"location":"file:///./keys/a"}]`), "MissingSource", "till-bind-keys"},
		{exposing(`{"type":"rest","port":81,"tags":["public"]}`, ""), "Refused", "exceeded quota"},
	} {
		h.put(c.spec)
		failed := h.becomes(c.reason, c.saying)
		assert.Equal(t, v1alpha3.PhaseFailed, failed.Status.Phase)
		assert.Equal(t, status.FailedStatus, kstatus(t, failed))
		assert.Equal(t, files, childOf[corev1.ConfigMap](h, "-engine"), c.saying)
		assert.Equal(t, pods, childOf[appsv1.Deployment](h, "").Spec, c.saying)
	}
	h.do("delete quota no-ingress")
	assert.Equal(t, status.CurrentStatus, kstatus(t, h.runs()))
	childOf[networkingv1.Ingress](h, "")
}

func TestACapabilityNeedsANameThatItsChildrenCanHave(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, "")
	for name, saying := range map[string]string{strings.Repeat("a", 64): "no more than 63", "a.b": "DNS-1035"} {
		h.name = name
		h.put(exposing(restPort, ""))
		h.becomes("InvalidName", saying)
	}
	h.name = strings.Repeat("a", 63)
	h.put(exposing(`{"type":"rest","port":8080,"tags":["public"]}`, ""))
	h.runs()
}

func TestACapabilityTakesOverNothing(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, "till")
	h.do("create service clusterip till --tcp=1234")
	h.do("create ingress till --rule=till.example.com/=till:1234")
	service, ingress := childOf[corev1.Service](h, ""), childOf[networkingv1.Ingress](h, "")
	h.put(exposing(restPort, ""))
	h.becomes("NameTaken", `Service "till" exists and is not this Capability's`)
	assert.Equal(t, service, childOf[corev1.Service](h, ""))
	assert.Contains(t, h.do("get deploy,configmap -l naftiko.io/capability"), "No resources found")

	require.NoError(t, admin.Delete(t.Context(), service))
	h.runs()
	assert.Equal(t, ingress, childOf[networkingv1.Ingress](h, ""), "an Ingress that is not called for is removed only if it is ours")
}
