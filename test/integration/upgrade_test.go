//go:build upgrade

package integration

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/test/internal/sandbox"
)

// make test-upgrade runs this test, on a sandbox that starts with the latest release.
func TestUpgradingFromTheLatestReleaseAdmitsNothingAndLosesNothing(t *testing.T) {
	require.NotEmpty(t, box.Release, "run this test with make test-upgrade")
	u := useTelark(t)
	before := u.readAll()

	stop := streamForbiddenWrites(t, u)
	upgradeAsDocumented(t)
	u.awaitsNewControllers()
	stop()

	after := u.readAll()
	require.Subset(t, slices.Collect(maps.Keys(after)), slices.Collect(maps.Keys(before)))
	for name, want := range before {
		t.Run(name, func(t *testing.T) { assertSubset(t, want, after[name]) })
	}
	u.stillWorks()
}

// upgradeAsDocumented runs the Helm commands of docs/install.md in the checkout, and then replaces the programs.
func upgradeAsDocumented(t *testing.T) {
	checkout, err := filepath.Abs("../..")
	require.NoError(t, err)
	commands := regexp.MustCompile(`(?m)^helm (upgrade .+)$`).FindAllStringSubmatch(read(t, checkout+"/docs/install.md"), -1)
	require.Len(t, commands, 2)
	releasedImages := deployedImages(t)
	for _, command := range commands {
		helm := box.Command(t.Context(), "helm", strings.Fields(command[1])...)
		helm.Dir = checkout
		out, err := helm.CombinedOutput()
		require.NoError(t, err, "%s\n%s", command[0], out)
	}
	for _, image := range deployedImages(t) {
		require.NotContains(t, releasedImages, image, "a node that has this tag would go on running the release; raise the charts' version")
	}
	released := []int{box.APIServer.PID(), box.Controllers.PID()}
	require.NoError(t, box.RollOut(t.Context(), checkout+"/bin"))
	require.NotContains(t, released, box.APIServer.PID())
	require.NotContains(t, released, box.Controllers.PID())
}

// streamForbiddenWrites sends real writes that the freezes and the hold forbid, until stop is called.
func streamForbiddenWrites(t *testing.T, u usage) (stop func()) {
	dave, argo := clientAs(t, "dave", "system:masters"), clientAs(t, argoCD, "system:masters")
	scale := func(by client.Client, a app) error {
		web := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: "web"}}
		return by.Patch(t.Context(), web, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":9}}`)))
	}
	writes := map[string]func() error{
		u.plan.name:               func() error { return scale(dave, u.app) },
		"Telark holds a rollback": func() error { return scale(argo, u.heldFromArgoCD) },
		u.recurring.name: func() error {
			return dave.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: u.recurringNamespace, Name: "forbidden"}})
		},
	}
	running, cancel := context.WithCancel(t.Context())
	var streams sync.WaitGroup
	for refusal, write := range writes {
		streams.Go(func() {
			sent := 0
			_ = wait.PollUntilContextCancel(running, 20*time.Millisecond, true, func(context.Context) (failed bool, _ error) {
				sent++
				return !assert.ErrorContains(t, write(), refusal), nil
			})
			t.Logf("%s: %d forbidden writes", refusal, sent)
		})
	}
	stop = func() {
		cancel()
		streams.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func deployedImages(t *testing.T) []string {
	out, err := box.Command(t.Context(), "kubectl", "get", "deploy", "-n", sandbox.Namespace, "-o", "jsonpath={..image}").Output()
	require.NoError(t, err)
	require.NotEmpty(t, out)
	return strings.Fields(string(out))
}
