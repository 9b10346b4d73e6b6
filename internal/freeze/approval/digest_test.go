package approval

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var now = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

func holiday() v1alpha1.ProtectionPlanSpec {
	return v1alpha1.ProtectionPlanSpec{
		Scope: v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: []string{"shop"}},
		Policies: []v1alpha1.PlanPolicy{
			{TemplateID: v1alpha1.BlockUpdate},
			{TemplateID: v1alpha1.BlockImageTags, Params: &v1alpha1.PolicyParams{Tags: []string{"latest"}}},
		},
		Mode: v1alpha1.ModeEnforce, TimeMode: v1alpha1.TimeModeTimeRange, EnvironmentRef: "Production",
		TimeRange: &v1alpha1.TimeRange{StartAt: "2026-12-24T18:00:00+01:00", EndAt: "2027-01-04T08:00:00+01:00"},
	}
}

// If this fails, an upgrade would change the digests that users have reviewed and stored.
func TestTheDigestIsPinned(t *testing.T) {
	assert.Equal(t, "v1:5040e5c92b8c2a5759d51cddbdcf7108941742bcd9ebf97872cc77455e3cbf97", Digest(new(holiday())))
}

func TestOnlyMaterialFieldsChangeTheDigest(t *testing.T) {
	type spec = v1alpha1.ProtectionPlanSpec
	for name, c := range map[string]struct {
		edit     func(*spec)
		material bool
	}{
		"name and description":  {func(s *spec) { s.Name, s.Description = "a", new("b") }, false},
		"tags and participants": {func(s *spec) { s.TagRefs, s.ParticipantRefs = []string{"a"}, []string{"b"} }, false},
		"stamps":                {func(s *spec) { s.CreatedAt, s.CreatedBy, s.LastUpdatedAt, s.LastUpdatedBy = "a", "b", "c", "d" }, false},
		"defaults spelt out":    {func(s *spec) { s.Severity, s.Priority = v1alpha1.SeverityMedium, new(int32(0)) }, false},
		"empty values":          {func(s *spec) { s.Exemptions = &v1alpha1.PlanExemptions{Users: []string{}} }, false},
		"mode":                  {func(s *spec) { s.Mode = v1alpha1.ModeAudit }, true},
		"environment":           {func(s *spec) { s.EnvironmentRef = "" }, true},
		"end":                   {func(s *spec) { s.TimeRange.EndAt = "2027-01-01T00:00Z" }, true},
		"param":                 {func(s *spec) { s.Policies[1].Params.Tags[0] = "dev" }, true},
		"exemption":             {func(s *spec) { s.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"a"}} }, true},
		"exclusion":             {func(s *spec) { s.Scope.Exclusions = &v1alpha1.ScopeExclusions{Kinds: []string{"Pod"}} }, true},
	} {
		edited := holiday()
		c.edit(&edited)
		assert.Equal(t, c.material, Digest(&edited) != Digest(new(holiday())), name)
	}
}

// write stores a spec as the API server does.
func write(plan *v1alpha1.ProtectionPlan, user string, spec v1alpha1.ProtectionPlanSpec) {
	old := plan.DeepCopy()
	plan.Spec = spec
	RecordEdit(plan, old, user, now, func(name string) []string { return []string{name} })
	plan.UID, plan.Generation = "uid", plan.Generation+1
}

// TestNoSequenceOfActsGetsAroundFourEyes keeps its own account of who touched the plan, and plays
// random edits, decisions, label changes and restores against it.
func TestNoSequenceOfActsGetsAroundFourEyes(t *testing.T) {
	people, approvals := []string{"a", "b", "c"}, 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		plan, labelled, touched := &v1alpha1.ProtectionPlan{}, false, []string{"a"}
		write(plan, "a", holiday())
		locked := "" // The digest that two people put in force.

		for step := range 60 {
			act := Act{User: people[random.IntN(len(people))], Time: now}
			needed := func() bool { return labelled || AskedFor(&plan.Spec) }
			sync := func() { Sync(plan, needed(), now) }
			switch random.IntN(9) {
			case 0, 1:
				spec := holiday()
				spec.EnvironmentRef, spec.Priority = []string{"Production", "Staging"}[random.IntN(2)], new(random.Int32N(2))
				if Digest(&spec) != Digest(&plan.Spec) {
					touched = append(touched, act.User)
				}
				write(plan, act.User, spec)
			case 2, 3:
				sync()
				waiting, err := Waiting(plan, now), Approve(plan, act, needed())
				require.Equal(t, waiting && !slices.Contains(touched, act.User), err == nil, "seed %d step %d: %v", seed, step, err)
				if err == nil {
					if touched, locked = nil, ""; needed() {
						locked = Digest(&plan.Spec)
					}
					approvals++
				}
			case 4:
				if sync(); Reject(plan, act) == nil {
					require.NotContains(t, touched, act.User, "seed %d step %d", seed, step)
				}
			case 5:
				if sync(); random.IntN(3) == 0 && Cancel(plan, act) == nil {
					locked = ""
				} else if Reactivate(plan, act, needed()) == nil {
					touched = append(touched, act.User)
				}
			case 6:
				labelled = !labelled
			case 7:
				plan.Generation = 1 // Restored from a backup.
			default:
				sync()
			}
			if locked != "" {
				require.True(t, HasUnexpiredEffectiveSpec(plan, now), "seed %d step %d", seed, step)
				require.Equal(t, locked, Digest(plan.Status.Approval.ApprovedSpec), "seed %d step %d", seed, step)
				require.Error(t, CheckDelete(plan, now), "seed %d step %d", seed, step)
			}
			if status := plan.Status.Approval; status.ApprovedSpec != nil && AskedFor(status.ApprovedSpec) {
				require.NotEmpty(t, status.ApprovedBy, "seed %d step %d", seed, step)
			}
			require.LessOrEqual(t, len(plan.Status.Approval.History), maxHistory)
		}
	}
	assert.Greater(t, approvals, 300, "the sequences should reach approval often")
}

func TestAnApprovalStoredByAnotherImplementationStands(t *testing.T) {
	plan := &v1alpha1.ProtectionPlan{Spec: holiday()}
	plan.Status.Approval = v1alpha1.PlanApprovalStatus{State: v1alpha1.ApprovalApproved, DecidedBy: "b"}
	require.True(t, NeverSynced(plan))
	Adopt(plan)
	Sync(plan, true, now)
	assert.False(t, NeverSynced(plan))
	assert.True(t, SpecIsEffective(plan))
	assert.Error(t, CheckDelete(plan, now))
	assert.NoError(t, CheckDelete(plan, now.AddDate(1, 0, 0)))
}
