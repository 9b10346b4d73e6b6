package apply

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

// The expected policies are those of SetDefaults_Container and ParseImageName in Kubernetes 1.37.
func TestThePullPolicyDefaultsAsInKubeAPIServer(t *testing.T) {
	sha256 := "@sha256:" + strings.Repeat("a", 64)
	sha512 := "@sha512:" + strings.Repeat("a", 128)
	for name, c := range map[string]struct {
		image string
		want  corev1.PullPolicy
	}{
		"no tag and no digest":       {"shop", corev1.PullAlways},
		"latest":                     {"shop:latest", corev1.PullAlways},
		"another tag":                {"shop:1.2", corev1.PullIfNotPresent},
		"latest in capitals":         {"shop:LATEST", corev1.PullIfNotPresent},
		"a digest only":              {"shop" + sha256, corev1.PullIfNotPresent},
		"a tag and a digest":         {"shop:1.2" + sha256, corev1.PullIfNotPresent},
		"latest and a digest":        {"shop:latest" + sha256, corev1.PullAlways},
		"latest and a SHA-512":       {"shop:latest" + sha512, corev1.PullAlways},
		"a registry port":            {"example.com:5000/shop", corev1.PullAlways},
		"a registry port and latest": {"example.com:5000/shop:latest", corev1.PullAlways},
		"a registry port and a tag":  {"example.com:5000/shop:1.2", corev1.PullIfNotPresent},
		"invalid: no image":          {"", corev1.PullIfNotPresent},
		"invalid: capitals":          {"Shop:latest", corev1.PullIfNotPresent},
		"invalid: an empty tag":      {"shop:", corev1.PullIfNotPresent},
		"invalid: a placeholder":     {"${IMAGE}", corev1.PullIfNotPresent},
		"invalid: a short digest":    {"shop:latest@sha256:abc", corev1.PullIfNotPresent},
	} {
		assert.Equal(t, c.want, pullPolicy(c.image), name)
	}
}
