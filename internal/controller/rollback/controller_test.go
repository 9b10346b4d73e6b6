package rollback

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestWhichErrorsAreRetriedAndForHowLong(t *testing.T) {
	const retried = v1alpha1.RollbackInProgress
	deployments := schema.GroupResource{Group: "apps", Resource: "deployments"}
	unavailable := apierrors.NewServiceUnavailable("etcd is down")
	for name, c := range map[string]struct {
		err   error
		after time.Duration
		want  v1alpha1.RollbackStatus
	}{
		"a late success":             {nil, time.Hour, v1alpha1.RollbackSuccess},
		"an abort":                   {state.ErrAborted, time.Hour, v1alpha1.RollbackAborted},
		"an outage, for two minutes": {unavailable, 2 * time.Minute, retried},
		"an outage, for longer":      {unavailable, 2*time.Minute + time.Second, v1alpha1.RollbackFailed},
		"a conflict":                 {apierrors.NewConflict(deployments, "web", errors.New("changed")), 0, retried},
		"a hold that is not loaded":  {errWaiting, time.Second, retried},
		"a refusal by admission":     {apierrors.NewForbidden(deployments, "web", errors.New("quota")), 0, v1alpha1.RollbackFailed},
		"a freeze":                   {planner.ErrFrozen, 0, v1alpha1.RollbackFailed},
		"a corrupt snapshot":         {snapshot.ErrCorrupt, 0, v1alpha1.RollbackFailed},
		"a missing snapshot":         {snapshotstore.ErrNotFound, 0, v1alpha1.RollbackFailed},
	} {
		started := metav1.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
		r := &reconciler{Options: Options{Clock: clocktesting.NewFakePassiveClock(started.Add(c.after))}}
		record := &v1alpha1.RollbackRecord{Status: v1alpha1.RollbackInProgress, StartedAt: &started}
		if c.err != nil {
			c.err = fmt.Errorf("writing web: %w", c.err)
		}
		assert.Equal(t, c.want != retried, r.conclude(record, c.err), name)
		assert.Equal(t, c.want, record.Status, name)
		if c.want != retried {
			assert.Equal(t, r.Clock.Now(), record.CompletedAt.Time, name)
		}
	}
}
