package state

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func heldInThreeInstallations() *status {
	s := &status{Hold: &v1alpha1.Hold{By: "last"}}
	for _, in := range []v1alpha1.Installation{{Namespace: "prod", Release: "blue"}, {Namespace: "prod", Release: "green"}, {Namespace: "staging", Release: "blue"}} {
		shared := v1alpha1.ResourceRef{Namespace: in.Namespace, Kind: "ConfigMap", Name: "shared"}
		s.Hold.Objects = append(s.Hold.Objects, v1alpha1.HeldObject{ResourceRef: shared, Release: in.Release, RollbackID: in.String()})
		s.Rollbacks = append(s.Rollbacks, record{ID: in.String(), TriggeredBy: "for " + in.String(), Status: v1alpha1.RollbackSuccess})
	}
	return s
}

func TestAResumeLiftsOnlyTheInstallationsThatItSelects(t *testing.T) {
	for in, stillHeld := range map[v1alpha1.Installation][]string{
		{}:                                    {},
		{Namespace: "staging"}:                {"prod/blue", "prod/green"},
		{Namespace: "prod"}:                   {"staging/blue"},
		{Release: "blue"}:                     {"prod/green"},
		{Namespace: "prod", Release: "green"}: {"prod/blue", "staging/blue"},
	} {
		s := heldInThreeInstallations()
		inProd := s.Hold.Objects[0].ResourceRef
		require.NoError(t, Resume(s, in, "erin", ""))
		assert.Equal(t, in != v1alpha1.Installation{} && in != v1alpha1.Installation{Namespace: "prod"}, Held(s.Hold, inProd), in)

		FinishResume(s)
		assert.Equal(t, stillHeld, InstallationsOf(HeldObjects(s.Hold)), in)
		assert.NoError(t, CheckIdle(s))
		if len(stillHeld) > 0 {
			assert.Equal(t, "for "+stillHeld[len(stillHeld)-1], s.Hold.By)
		} else {
			assert.Nil(t, s.Hold)
		}
	}
}

func TestAResumeOfWhatIsNotHeldNamesWhatIs(t *testing.T) {
	s := heldInThreeInstallations()
	err := Resume(s, v1alpha1.Installation{Namespace: "staging", Release: "green"}, "erin", "")
	assert.EqualError(t, err, "nothing is held there; it is held in prod/blue, prod/green, staging/blue")
	assert.False(t, Resuming(s))
}
