package change

import (
	"cmp"
	"slices"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// noteForbidden adds to an entry which plans forbid its authors' writes. The entry must have its ChangedBy.
func noteForbidden(entry *v1alpha1.ChangeLogEntry, authors []Author) {
	var forbidden []v1alpha1.ForbiddenWrite
	for _, a := range authors {
		for _, w := range a.writes() {
			user := cmp.Or(w.User, Unknown)
			for _, plan := range w.Plans {
				entry.ContradictsPlans = appendNew(entry.ContradictsPlans, plan)
				forbidden = appendNew(forbidden, v1alpha1.ForbiddenWrite{User: user, Plan: plan})
			}
			for _, pass := range w.Passes {
				entry.Passes = appendNew(entry.Passes, pass)
				forbidden = appendNew(forbidden, v1alpha1.ForbiddenWrite{User: user, Plan: pass.Plan, Authority: pass.Authority})
			}
		}
	}
	slices.Sort(entry.ContradictsPlans)
	if slices.ContainsFunc(forbidden, func(w v1alpha1.ForbiddenWrite) bool { return w.User != entry.ChangedBy }) {
		entry.ForbiddenWrites = forbidden
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// Contradictors returns the users whose writes made an entry contradict a plan.
func Contradictors(entry v1alpha1.ChangeLogEntry) (users []string) {
	if len(entry.ForbiddenWrites) == 0 {
		return []string{entry.ChangedBy}
	}
	for _, w := range entry.ForbiddenWrites {
		if w.Authority == "" {
			users = appendNew(users, w.User)
		}
	}
	return users
}

// ByUser splits an entry so that nobody answers to a plan for another user's write. The first part is its author's.
func ByUser(entry v1alpha1.ChangeLogEntry, plan string) []v1alpha1.ChangeLogEntry {
	users := []string{entry.ChangedBy}
	for _, w := range entry.ForbiddenWrites {
		if w.Plan == plan {
			users = appendNew(users, w.User)
		}
	}
	if len(users) == 1 {
		return []v1alpha1.ChangeLogEntry{entry}
	}
	parts := make([]v1alpha1.ChangeLogEntry, len(users))
	for i, user := range users {
		parts[i] = partOf(entry, user)
	}
	return parts
}

func partOf(entry v1alpha1.ChangeLogEntry, user string) v1alpha1.ChangeLogEntry {
	part := entry
	part.ChangedBy, part.ContradictsPlans, part.Passes = user, nil, nil
	for _, w := range entry.ForbiddenWrites {
		if w.User == user && w.Authority == "" {
			part.ContradictsPlans = append(part.ContradictsPlans, w.Plan)
		} else if w.User == user {
			part.Passes = append(part.Passes, v1alpha1.Pass{Plan: w.Plan, Authority: w.Authority})
		}
	}
	var own []finding
	for _, c := range entry.Changes {
		if cmp.Or(c.ChangedBy, entry.ChangedBy) == user {
			own = append(own, finding{FieldChange: c})
		}
	}
	if part.Summary = "With other users: " + entry.Summary; len(own) > 0 {
		part.Summary = summary(own)
	}
	return part
}
