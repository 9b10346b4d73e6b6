package integration

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// randomEdits are written by different field managers. N is a random number.
var randomEdits = []string{
	"set image deploy/web server=web:vN",
	"set env deploy/web PLAIN- ADDED_N=N",
	"set resources deploy/web --limits=cpu=1N0m --requests=cpu=1m",
	"scale deploy/web --replicas=N",
	"label --overwrite deploy,service,ingress web label-N=x",
	"annotate --overwrite configmap settings note-N=x",
	patchPod(`{"containers":[{"name":"sidecar-N","image":"sidecar:v1"}],"nodeSelector":{"zone":"zN"}}`) + " --field-manager=manager-N",
	`patch deploy web -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'`,
	`patch configmap settings -p '{"data":{"colour":null,"key-N":"é\n"},"binaryData":{"blob":"AAEC"}}'`,
	`patch secret password -p '{"stringData":{"password":"N","extra-N":"x"}}'`,
	`patch service web -p '{"spec":{"ports":[{"name":"extra-N","port":9N},{"name":"main","port":80}]}}'`,
	`patch service web --type=merge -p '{"spec":{"type":"ClusterIP","sessionAffinity":"ClientIP"}}'`,
	"delete deploy web", "delete ingress web", "delete configmap settings", "delete secret password",
}

// written returns what the application's objects say, read without any of Telark's code.
func (a app) written() map[string][]any {
	var list unstructured.UnstructuredList
	require.NoError(a.t, list.UnmarshalJSON([]byte(a.do("get -o json deploy/web service/web ingress/web configmap/settings secret/password"))))
	state := map[string][]any{}
	for _, obj := range list.Items {
		var annotations []string
		for key := range obj.GetAnnotations() {
			if strings.HasPrefix(key, "note-") {
				annotations = append(annotations, key)
			}
		}
		state[obj.GetKind()] = []any{obj.Object["spec"], obj.Object["data"], obj.Object["binaryData"], obj.GetLabels(), len(annotations)}
	}
	return state
}

func rollsBackRandomEdits(t *testing.T, seed uint64) {
	random, a := rand.New(rand.NewPCG(seed, 0)), deployApp(t)
	edit := func(choices []string, count int) (done []string) {
		for range count {
			command := strings.NewReplacer("PLAIN", "PLAIN", "N", fmt.Sprint(1+random.IntN(3))).Replace(choices[random.IntN(len(choices))])
			if _, err := a.try(command); err == nil { // It may be of an object that an earlier edit deleted.
				done = append(done, command)
			}
		}
		return done
	}
	edited := 0
	for round := range 3 {
		edit(randomEdits[:len(randomEdits)-4], 2)
		want := a.written()
		var target v1alpha1.SnapshotRef
		eventually(t, func(c *assert.CollectT) { // Until discovery has caught up with the edits.
			snapshots := a.synced().Status.Snapshots
			target = snapshots[len(snapshots)-1]
			for object, p := range a.preview(`{"snapshotID":"` + target.ID + `"}`) {
				assert.Equal(c, v1alpha1.ActionNone, p.Action, object)
			}
		})
		done := edit(randomEdits, 5)
		edited += len(done)
		a.rollsBack(`{"includeSecrets":true,"snapshotID":"`+target.ID+`"}`, v1alpha1.RollbackSuccess)
		require.Equal(t, want, a.written(), "seed %d, round %d, after %q", seed, round, done)
	}
	require.Greater(t, edited, 5)
}

func TestRandomEditsRollBackFromSecrets(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			rollsBackRandomEdits(t, seed)
		})
	}
}
