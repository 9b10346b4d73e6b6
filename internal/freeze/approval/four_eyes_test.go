package approval_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAnEditThatChangesWhatIsRefusedNeedsANewApproval(t *testing.T) {
	all, err := variants()
	require.NoError(t, err)
	for i, before := range all {
		for _, after := range slices.Concat(all[:i], all[i+1:]) {
			edit := before.name + " to " + after.name
			require.NotEqual(t, before.refuses, after.refuses, "%s: add a trial that tells them apart", edit)

			plan := edited(approved(t, before.spec), "cem", after.spec)
			require.Equal(t, v1alpha1.ApprovalPending, plan.Status.Approval.State, edit)
			require.Equal(t, &before.spec, plan.Status.Approval.ApprovedSpec, edit)
			require.ErrorContains(t, approval.Approve(plan, by("cem"), true), ownChange, edit)
			require.NoError(t, approval.Approve(plan, by("ann"), true), edit)
			require.Equal(t, &after.spec, plan.Status.Approval.ApprovedSpec, edit)
		}
	}
}

// A game plays random acts against a plan, and keeps its own account of what they should come to.
type game struct {
	*rand.Rand
	variants []variant
	plan     *v1alpha1.ProtectionPlan
	// current is the variant that the plan's spec holds.
	current variant
	// labelled is whether the plan's namespace asks for approval.
	labelled bool
	// editors changed the refusals or the environment, or reactivated the plan, since its last approval.
	editors []string
	// writers changed the refusals or the environment, and authors are those of them whose change was approved.
	writers, authors []string
	// locked is the variant that two people put in force, if any.
	locked    *variant
	approvals int
}

func (g *game) needed() bool { return g.labelled || g.plan.Spec.EnvironmentRef == "Production" }

func (g *game) edit(user string) {
	next := g.current
	if g.IntN(2) == 0 {
		next = g.variants[g.IntN(len(g.variants))]
	}
	s := *next.spec.DeepCopy()
	s.EnvironmentRef, s.Description = []string{"Production", "Staging"}[g.IntN(2)], new(fmt.Sprint(g.Int()))
	if next.refuses != g.current.refuses || s.EnvironmentRef != g.plan.Spec.EnvironmentRef {
		g.editors, g.writers = append(g.editors, user), append(g.writers, user)
	}
	g.current = next
	write(g.plan, user, s)
}

func (g *game) sync(t *testing.T) {
	approval.Sync(g.plan, g.needed(), now)
	if g.locked != nil && g.locked.refuses != g.current.refuses {
		require.Contains(t, []v1alpha1.ApprovalState{v1alpha1.ApprovalPending, v1alpha1.ApprovalRejected}, g.plan.Status.Approval.State)
	}
}

func (g *game) approve(t *testing.T, user string) {
	mayDecide := approval.Waiting(g.plan, now) && !slices.Contains(g.editors, user)
	err := approval.Approve(g.plan, by(user), g.needed())
	require.Equal(t, mayDecide, err == nil, "%s approves, and the editors are %v: %v", user, g.editors, err)
	if err == nil {
		if g.editors, g.locked = nil, nil; g.needed() {
			g.locked = new(g.current)
		}
		g.authors = slices.Clone(g.writers)
		g.approvals++
	}
}

func (g *game) step(t *testing.T) {
	user := []string{"ann", "ben", "cem"}[g.IntN(3)]
	switch g.IntN(9) {
	case 0, 1:
		g.edit(user)
	case 2, 3:
		g.sync(t)
		g.approve(t, user)
	case 4:
		if g.sync(t); approval.Reject(g.plan, by(user)) == nil {
			require.NotContains(t, g.editors, user)
		}
	case 5:
		if g.sync(t); g.IntN(3) == 0 && approval.Cancel(g.plan, withReason(user)) == nil {
			require.False(t, g.locked != nil && slices.Contains(g.authors, user), "%s canceled their own freeze", user)
			g.locked = nil
		} else if approval.Reactivate(g.plan, by(user), g.needed()) == nil {
			g.editors = append(g.editors, user)
		}
	case 6:
		g.labelled = !g.labelled
	case 7:
		g.plan.Generation = 1 // Restored from a backup.
	default:
		g.sync(t)
	}
}

func (g *game) check(t *testing.T) {
	status := g.plan.Status.Approval
	if g.locked != nil {
		require.True(t, approval.HasUnexpiredEffectiveSpec(g.plan, now))
		inForce := *status.ApprovedSpec
		inForce.EnvironmentRef, inForce.Description = "Production", nil // Neither decides what is refused.
		require.Equal(t, g.locked.spec, inForce)
		require.ErrorContains(t, approval.CheckDelete(g.plan, now), "cannot be deleted")
	}
	if status.ApprovedSpec != nil && status.ApprovedSpec.EnvironmentRef == "Production" {
		require.NotEmpty(t, status.ApprovedBy)
	}
}

func TestNoSequenceOfActsGetsAroundFourEyes(t *testing.T) {
	all, err := variants()
	require.NoError(t, err)
	const games = 150
	approvals := 0
	for seed := range uint64(games) {
		g := &game{Rand: rand.New(rand.NewPCG(seed, 0)), variants: all, plan: &v1alpha1.ProtectionPlan{}, current: all[0], editors: []string{"ann"}}
		g.writers = []string{"ann"}
		write(g.plan, "ann", g.current.spec)
		if !t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			for range 60 {
				g.step(t)
				g.check(t)
			}
		}) {
			return
		}
		approvals += g.approvals
	}
	assert.Greater(t, approvals, games, "the sequences should reach approval often")
}
