package reconciler

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
)

func TestACapabilityIsReadyOnlyOnceItsPodsHaveRolledOut(t *testing.T) {
	for name, c := range map[string]struct {
		observed                     int64
		replicas, updated, available int32
		progress, want               string
	}{
		"rolled out":         {2, 2, 2, 2, "NewReplicaSetAvailable", reasonAvailable},
		"scaling up":         {2, 4, 4, 2, "NewReplicaSetAvailable", reasonAvailable},
		"not yet seen":       {1, 2, 2, 2, "NewReplicaSetAvailable", reasonProgressing},
		"old pods remain":    {2, 3, 1, 2, "ReplicaSetUpdated", reasonProgressing},
		"all pods down":      {2, 2, 2, 0, "NewReplicaSetAvailable", reasonProgressing},
		"stuck":              {2, 3, 1, 2, "ProgressDeadlineExceeded", reasonRolloutFailed},
		"stuck, then edited": {1, 3, 1, 2, "ProgressDeadlineExceeded", reasonProgressing},
	} {
		deployment := &appsv1.Deployment{Status: appsv1.DeploymentStatus{
			ObservedGeneration: c.observed, Replicas: c.replicas, UpdatedReplicas: c.updated, AvailableReplicas: c.available,
			Conditions: []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Reason: c.progress}},
		}}
		deployment.Generation = 2
		_, reason, _ := rollout(deployment)
		assert.Equal(t, c.want, reason, name)
	}
}
