package change

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// headline returns the class and the severity of changes to an application of ten objects.
func headline(deltas ...Delta) string {
	entry := Classify(deltas, 10, Transition{})
	return fmt.Sprint(entry.ChangeClass, " ", entry.Severity)
}

func TestAFieldHasItsClassAndShowsItsValuesOnlyIfTheyAreSafe(t *testing.T) {
	const shown, hidden = true, false
	for _, c := range []struct {
		// The manifest has a number in place of %d.
		kind, manifest, want string
		shown                bool
	}{
		{"StatefulSet", "spec: {replicas: %d}", "scaling medium", shown},
		{"CronJob", "spec: {jobTemplate: {" + running("web:%d") + "}}", "deployment medium", shown},
		{"Deployment", pod("initContainers: [{name: init, image: 'init:%d'}]"), "deployment medium", shown},
		{"Deployment", pod("containers: [{name: a, command: [run-%d]}]"), "deployment medium", hidden},
		{"Deployment", pod("containers: [{name: a, resources: {requests: {cpu: %dm}}}]"), "resources medium", shown},
		{"Deployment", pod("containers: [{name: a, ports: [{containerPort: %d}]}]"), "config low", shown},
		{"Deployment", pod("containers: [{name: a, env: [{name: A, value: v%d}]}]"), "config low", hidden},
		{"Deployment", pod("containers: [{name: a, envFrom: [{secretRef: {name: s%d}}]}]"), "config medium", shown},
		{"Deployment", pod("volumes: [{name: a, configMap: {name: c%d}}]"), "config medium", shown},
		{"Deployment", pod("imagePullSecrets: [{name: s%d}]"), "config medium", shown},
		{"Deployment", "spec: {minReadySeconds: %d}", "resources medium", hidden},
		{"ConfigMap", "data: {app.conf: v%d}", "config low", hidden},
		{"Secret", "data: {password: A%d}", "config low", hidden},
		{"Service", "spec: {ports: [{port: %d}]}", "config medium", shown},
		{"Ingress", "spec: {rules: [{host: h%d}]}", "config medium", shown},
		{"HTTPRoute", "spec: {hostnames: [h%d]}", "config medium", shown},
		{"GRPCRoute", "spec: {rules: [{filters: [{value: token-%d}]}]}", "config medium", hidden},
		{"PodDisruptionBudget", "spec: {minAvailable: %d}", "config medium", shown},
		{"Role", "rules: [{resourceNames: [s%d]}]", "config medium", hidden},
		{"RoleBinding", "subjects: [{name: u%d}]", "config medium", hidden},
		{"Database", "spec: {instances: %d}", "scaling medium", shown},
		{"Database", "spec: {replicas: %d}", "scaling medium", shown},
		{"Database", "spec: {engine: {version: v%d}}", "deployment medium", shown},
		{"Database", "spec: {resources: {limits: {cpu: %dm}}}", "resources medium", shown},
		{"Database", "spec: {env: [{name: A, value: v%d}]}", "config low", hidden},
		{"Database", "spec: {port: %d}", "config low", hidden},
		{"Database", "spec: {password: p%d}", "resources medium", hidden},
	} {
		name := c.kind + " " + c.manifest
		delta := updated(t, c.kind, fmt.Sprintf(c.manifest, 111), fmt.Sprintf(c.manifest, 222))
		assert.Equal(t, c.want, headline(delta), name)

		changes := Classify([]Delta{delta}, 10, Transition{}).Changes
		require.Len(t, changes, 1, name)
		if c.shown {
			assert.Contains(t, changes[0].OldValue, "111", name)
			assert.Contains(t, changes[0].NewValue, "222", name)
		} else {
			assert.Empty(t, changes[0].OldValue+changes[0].NewValue, name)
			assert.NotContains(t, changes[0].Description, "222", name)
		}
	}
}

func TestOnlyAWorkloadThatComesOrGoesChangesTheTopology(t *testing.T) {
	for kind, want := range map[string]string{"Deployment": "topology high", "CronJob": "topology high", "Service": "resources medium", "Secret": "resources medium"} {
		o := object(t, kind, "web", "")
		for _, c := range []struct {
			delta Delta
			how   v1alpha1.ChangeType
		}{{added(o), v1alpha1.ChangeAdded}, {deleted(o), v1alpha1.ChangeRemoved}, {left(o), v1alpha1.ChangeRemoved}} {
			assert.Equal(t, want, headline(c.delta), kind)
			assert.Equal(t, c.how, Classify([]Delta{c.delta}, 10, Transition{}).Changes[0].ChangeType, kind)
		}
	}
}

func TestDriftReplacesResourcesOnlyForAFieldThatNoOtherClassNames(t *testing.T) {
	for want, delta := range map[string]Delta{
		"drift medium":      updated(t, "Deployment", "", "spec: {minReadySeconds: 5}"),
		"deployment medium": updated(t, "Deployment", pod("hostname: a"), pod("hostname: b")),
		"resources medium":  updated(t, "Deployment", pod("containers: [{name: a}]"), pod("containers: [{name: a, resources: {limits: {cpu: 1}}}]")),
		"config low":        updated(t, "ConfigMap", "data: {a: b}", ""),
	} {
		forbidden := delta.by("dana", "holiday")
		assert.Equal(t, want, headline(forbidden))
		assert.Equal(t, []string{"holiday"}, Classify([]Delta{forbidden}, 10, Transition{}).ContradictsPlans, want)
	}
}

func TestAChangeToAtLeastThreeObjectsAndMostOfTheApplicationIsSevere(t *testing.T) {
	for _, c := range []struct {
		touched, total int
		want           v1alpha1.Severity
	}{{2, 2, low}, {3, 5, high}, {3, 6, low}, {4, 7, high}} {
		var deltas []Delta
		for i := range c.touched {
			name := fmt.Sprint("settings-", i)
			deltas = append(deltas, deltaOf(object(t, "ConfigMap", name, "data: {a: x, b: x}"), object(t, "ConfigMap", name, "data: {a: z, b: z}")))
		}
		assert.Equal(t, c.want, Classify(deltas, c.total, Transition{}).Severity, "%+v", c)
	}
}

func TestPointingAtAnotherConfigMapIsOneChangeOfConfig(t *testing.T) {
	deltas := []Delta{
		added(object(t, "ConfigMap", "new", "")),
		left(object(t, "ConfigMap", "old", "")),
		updated(t, "Deployment", pod("volumes: [{name: a, configMap: {name: old}}]"), pod("volumes: [{name: a, configMap: {name: new}}]")),
	}
	entry := Classify(deltas, 3, Transition{})
	assert.Equal(t, v1alpha1.ClassConfig, entry.ChangeClass)
	assert.Equal(t, medium, entry.Severity)
	assert.Equal(t, "resources medium", headline(append(deltas, added(object(t, "Service", "web", "")))...))
}

func TestASecretWithoutItsEarlierManifestIsStillAChangeOfConfig(t *testing.T) {
	delta := updated(t, "Secret", "data: {a: AAAA}", "data: {a: BBBB}")
	delta.Before = nil
	assert.Equal(t, "config low", headline(delta))
}

func TestEntriesWithTheSameChangesShareAFingerprint(t *testing.T) {
	release := func(image, user string) string {
		return Classify([]Delta{updated(t, "Deployment", running("web:v1"), running(image)).by(user)}, 1, Transition{}).Fingerprint
	}
	assert.Equal(t, release("web:v2", "ann"), release("web:v2", "ben"))
	assert.NotEqual(t, release("web:v2", "ann"), release("web:v3", "ann"))
}
