package pods

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/inventory"
)

var (
	noon     = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	settings = Configuration{{Kind: inventory.ConfigMap, Name: "settings"}: sets.New("colour")}
)

const (
	settled   = "replicas: 2, updatedReplicas: 2, availableReplicas: 2, updateRevision: new"
	halfway   = "replicas: 2, updatedReplicas: 1, availableReplicas: 2, updateRevision: new"
	isReady   = "conditions: [{type: Ready, status: 'True'}]"
	fromEnv   = "containers: [{envFrom: [{configMapRef: {name: settings}}]}]"
	onDelete  = "updateStrategy: {type: OnDelete}"
	partition = "updateStrategy: {rollingUpdate: {partition: 1}}"
)

func workload(t *testing.T, kindName, spec, pod, status string) Workload {
	kind, _ := inventory.KindNamed(kindName)
	obj := kind.New()
	require.NoError(t, yaml.Unmarshal([]byte("{metadata: {name: web, namespace: shop, uid: u}, status: {"+status+"}, "+
		"spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {spec: {"+pod+"}}, "+spec+"}}"), obj))
	w, ok := WorkloadOf(obj)
	require.True(t, ok)
	return w
}

// pod returns a pod of a StatefulSet, created at the given minute after noon.
func pod(t *testing.T, revision, minute, status string) []corev1.Pod {
	var p corev1.Pod
	require.NoError(t, yaml.Unmarshal([]byte("{metadata: {name: web-1, creationTimestamp: '2030-01-01T12:"+minute+":00Z', labels: {"+appsv1.StatefulSetRevisionLabel+": "+revision+"}, "+
		"ownerReferences: [{uid: u, controller: true}]}, status: {"+status+"}}"), &p))
	return []corev1.Pod{p}
}

func assertSays(t *testing.T, got, want, name string) {
	t.Helper()
	assert.Contains(t, got, want, name)
	assert.Equal(t, want == "", got == "", "%s: %s", name, got)
}

func TestPodsThatReadRestoredConfigurationAreNamed(t *testing.T) {
	const atStart, mounted = "only when they start; if any started after the snapshot, run: kubectl rollout restart deployment/web -n shop", "in about a minute"
	const volume = ", volumes: [{name: v, configMap: {name: settings}}]"
	for spec, want := range map[string]string{
		fromEnv: atStart,
		"containers: [{env: [{valueFrom: {configMapKeyRef: {name: settings, key: colour}}}]}]":                                   atStart,
		"containers: [{env: [{valueFrom: {configMapKeyRef: {name: settings, key: size}}}]}]":                                     "",
		"containers: [{envFrom: [{secretRef: {name: settings}}]}]":                                                               "",
		"containers: [{volumeMounts: [{name: v, subPath: colour}]}]" + volume:                                                    atStart,
		"initContainers: [{volumeMounts: [{name: v}]}]" + volume:                                                                 atStart,
		"containers: [{volumeMounts: [{name: v}]}]" + volume:                                                                     mounted,
		"containers: [{}]" + volume:                                                                                              "",
		"containers: [{volumeMounts: [{name: v}]}], volumes: [{name: v, projected: {sources: [{configMap: {name: settings}}]}}]": mounted,
	} {
		w := workload(t, Deployment, "", spec, settled)
		assertSays(t, Advise(w, w, nil, settings), want, spec)
	}
}

func TestWhatKeepsARestoredTemplateFromThePods(t *testing.T) {
	for name, c := range map[string]struct {
		kind, spec, status string
		pods               []corev1.Pod
		want               string
	}{
		"nothing":                  {Deployment, "", settled, nil, ""},
		"older pods still serve":   {Deployment, "", halfway, nil, "pods that already run the restored template"},
		"a pause":                  {Deployment, "paused: true", settled, nil, "kubectl rollout resume deployment/web -n shop"},
		"a bad pod":                {StatefulSet, "", settled, pod(t, "new", "05", ""), "kubectl delete pod web-1 -n shop"},
		"a bad pod among parallel": {StatefulSet, "podManagementPolicy: Parallel", settled, pod(t, "new", "05", ""), ""},
		"a ready pod":              {StatefulSet, "", settled, pod(t, "new", "05", isReady), ""},
		"OnDelete":                 {StatefulSet, onDelete, settled, pod(t, "new", "05", isReady), "kubectl delete pod web-1 -n shop"},
		"a partition":              {StatefulSet, partition, settled, nil, `kubectl patch statefulset/web -n shop -p '{"spec"`},
		"a DaemonSet's OnDelete":   {DaemonSet, onDelete, "desiredNumberScheduled: 2", nil, "kubectl get pods -n shop -l 'app=web'"},
	} {
		live, target := workload(t, c.kind, "", "hostname: bad", c.status), workload(t, c.kind, c.spec, fromEnv, "")
		assertSays(t, Advise(live, target, c.pods, settings), c.want, name)
	}
}

func TestWhenWaitingForThePodsEnds(t *testing.T) {
	waiting := func(reason, message, restarts string) string {
		return "containerStatuses: [{name: web, restartCount: " + restarts + ", state: {waiting: {reason: " + reason + ", message: " + message + "}}}]"
	}
	const starting = "replicas: 2, updatedReplicas: 2, availableReplicas: 1, updateRevision: new"
	for name, c := range map[string]struct {
		spec, status string
		pods         []corev1.Pod
		want         Progress
	}{
		"all are restored":         {"", settled, pod(t, "new", "20", isReady), Progress{}},
		"from before the snapshot": {"", settled, pod(t, "new", "00", isReady), Progress{}},
		"later configuration":      {"", settled, pod(t, "new", "05", isReady), Progress{"rollout restart", true}},
		"old pods serve":           {"", halfway, pod(t, "old", "05", isReady), Progress{"1 run the restored template", false}},
		"a missing image":          {"", starting, pod(t, "new", "20", waiting("ImagePullBackOff", "not found", "0")), Progress{"ImagePullBackOff: not found", true}},
		"a slow registry":          {"", starting, pod(t, "new", "20", waiting("ErrImagePull", "timeout", "0")), Progress{"ErrImagePull", false}},
		"a first crash":            {"", starting, pod(t, "new", "20", waiting("CrashLoopBackOff", "wait", "1")), Progress{"CrashLoopBackOff", false}},
		"a crash loop":             {"", starting, pod(t, "new", "20", waiting("CrashLoopBackOff", "wait", "3")), Progress{"CrashLoopBackOff", true}},
		"crashes from before":      {"", starting, pod(t, "new", "05", waiting("CrashLoopBackOff", "wait", "9")), Progress{"CrashLoopBackOff", false}},
		"no node":                  {"", starting, pod(t, "new", "20", "conditions: [{status: 'False', reason: Unschedulable, message: full}]"), Progress{"Unschedulable: full", false}},
		"a bad pod blocks":         {"", halfway, pod(t, "old", "05", waiting("CrashLoopBackOff", "wait", "9")), Progress{"kubectl delete pod web-1", true}},
		"a bad pod is replaced":    {"podManagementPolicy: Parallel", halfway, pod(t, "old", "05", waiting("CrashLoopBackOff", "wait", "9")), Progress{"1 run", false}},
		"OnDelete":                 {onDelete, halfway, pod(t, "old", "05", isReady), Progress{"OnDelete", true}},
		"a partition":              {partition, halfway, pod(t, "old", "05", isReady), Progress{"partition", true}},
	} {
		got := workload(t, StatefulSet, c.spec, fromEnv, c.status).Progress(c.pods, Rollback{noon.Add(time.Minute), noon.Add(10 * time.Minute), settings})
		assertSays(t, got.Reason, c.want.Reason, name)
		assert.Equal(t, c.want.Stuck, got.Stuck, name)
	}
}

func TestOnlyADeadlineThatPassesAfterTheRollbackEndsTheWait(t *testing.T) {
	w := workload(t, Deployment, "", "", "conditions: [{reason: ProgressDeadlineExceeded, lastUpdateTime: '2030-01-01T12:05:00Z'}]")
	assert.True(t, w.Progress(nil, Rollback{Started: noon}).Stuck)
	assert.False(t, w.Progress(nil, Rollback{Started: noon.Add(time.Hour)}).Stuck)
}
