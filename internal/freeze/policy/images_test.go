package policy

import (
	"fmt"
	"testing"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func running(list, image string) string {
	return fmt.Sprintf("%s: [{name: %s, image: %q}]", list, list, image)
}

func switchingTo(images ...string) requests {
	all := requests{}
	for _, image := range images {
		all[image] = updatePod("Deployment", running("containers", "old:v1"), running("containers", image))
	}
	return all
}

func noLatestOrDev(t *testing.T) []*Compiled {
	return policiesOf(t, planOf(v1alpha1.BlockImageTags).withParams(v1alpha1.PolicyParams{Tags: []string{"latest", "dev"}}))
}

func TestAnImagePatternMustMatchTheWholeReference(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockImageTypes).withParams(v1alpha1.PolicyParams{ImagePatterns: []string{"quay.io/*", "web:v?"}}))
	assertRefused(t, policies, switchingTo("quay.io/library/nginx:1", "web:v2"))
	assertAllowed(t, policies, switchingTo("nginx", "mirror/quay.io/nginx", "quay-io/nginx", "web:v", "web:v10"))
}

func TestNoTagCountsAsLatestUnlessThereIsADigest(t *testing.T) {
	assertRefused(t, noLatestOrDev(t), switchingTo("web:latest", "web:dev", "web", "host:5000/web", "web:dev@sha256:abc"))
	assertAllowed(t, noLatestOrDev(t), switchingTo("web:v2", "web:dev-2", "web@sha256:abc", "dev/latest:v2"))
}

func TestImagesAreCheckedInEveryContainerOfEveryWorkload(t *testing.T) {
	policies := noLatestOrDev(t)
	for _, kind := range workloadKinds {
		for _, list := range []string{"containers", "initContainers"} {
			assertRefused(t, policies, requests{
				list + " of a new " + kind: create(kind, withPod(kind, running(list, "web:dev"))),
				list + " of a " + kind:     updatePod(kind, running(list, "web:v1"), running(list, "web:dev")),
			})
		}
		assertAllowed(t, policies, requests{"a " + kind + " with no spec": create(kind, "")})
	}
	assertRefused(t, policies, requests{
		"kubectl debug": update("Pod/ephemeralcontainers", "spec: {}", withPod("Pod", running("ephemeralContainers", "busybox"))),
	})
}

func TestAnImageThatTheWorkloadAlreadyHasIsIgnored(t *testing.T) {
	has := running("containers", "web:latest")
	assertAllowed(t, noLatestOrDev(t), requests{
		"kept":       updatePod("Deployment", has, has+", hostname: web"),
		"used twice": updatePod("Deployment", has, has+", "+running("initContainers", "web:latest")),
		"deleted":    remove("Deployment", withPod("Deployment", has)),
	})
	assertRefused(t, noLatestOrDev(t), requests{"another beside it": updatePod("Deployment", has, has+", "+running("initContainers", "db:latest"))})
}
