package access

import (
	"errors"
	"slices"
	"time"

	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Rights are a level for each scope, and a set of denied actions. The zero Rights allow nothing.
type Rights struct {
	levels [scopeCount]Level
	denied actions
}

// Everything is what an admin has.
var Everything = Rights{levels: [scopeCount]Level{Admin, Admin, Admin, Admin, Admin, Admin, Admin}}

// rightsIn returns the rights in a role's spec, even if the role is inactive or expired.
// A stored deny rule that cannot be parsed denies its whole scope.
func rightsIn(role *v1alpha1.AccessRoleSpec) (r Rights) {
	for _, entry := range role.ScopesAndPermissions {
		for scope := range scopeCount {
			if entry.Scope == scope.String() || entry.Scope == allScopes {
				r.levels[scope] = max(r.levels[scope], Level(max(0, slices.Index(levelNames, entry.Level))))
			}
		}
		for _, rule := range entry.Rules {
			if action, ok := parseRule(rule); ok {
				r.denied |= action.bit
			} else {
				r.denied |= meantBy(rule, entry.Scope)
			}
		}
	}
	return r
}

// plus combines two Rights. Each scope gets the higher level, and an action that either denies stays denied.
func (r Rights) plus(other Rights) Rights {
	for scope := range r.levels {
		r.levels[scope] = max(r.levels[scope], other.levels[scope])
	}
	r.denied |= other.denied
	return r
}

// Check returns an error that names the missing level or the deny rule.
// The error has no subject: About adds the caller's name.
func (r Rights) Check(a Action) error {
	switch {
	case a.bit == 0:
		return errors.New("can have no role that allows " + a.name)
	case r.denied&a.bit != 0:
		return errDenyRule(a)
	case r.levels[a.scope] < a.level:
		return errLevel(a, r.levels[a.scope])
	}
	return nil
}

// Levels returns the level of each scope that has one.
func (r Rights) Levels() map[string]v1alpha1.AccessLevel {
	levels := map[string]v1alpha1.AccessLevel{}
	for scope, level := range r.levels {
		if level > None {
			levels[scopeNames[scope]] = levelNames[level]
		}
	}
	return levels
}

// Denies returns a rule for each action that is denied.
func (r Rights) Denies() (rules []string) {
	for _, action := range catalog {
		if r.denied&action.bit != 0 {
			rules = append(rules, action.rule())
		}
	}
	return rules
}

// RoleEnd returns when a temporary role ends, or the zero time for any other role.
// If the end cannot be parsed, the role counts as expired.
func RoleEnd(role *v1alpha1.AccessRole) time.Time {
	validity := role.Spec.Validity
	if validity == nil || validity.Type != v1alpha1.ValidityTemporary {
		return time.Time{}
	}
	var ends []time.Time
	if validity.ExpiresAt != "" {
		end, _ := timetext.ParseTime(validity.ExpiresAt)
		ends = append(ends, end)
	}
	if hours := validity.DurationHours; hours != nil && *hours > 0 {
		// Prefer spec.creationDate. Restoring a backup keeps it, but resets metadata.creationTimestamp.
		created, err := timetext.ParseTime(role.Spec.CreationDate)
		if err != nil {
			created = role.CreationTimestamp.Time
		}
		ends = append(ends, time.Unix(created.Unix()+int64(*hours)*3600, 0))
	}
	if len(ends) == 0 || ends[0].IsZero() {
		return time.Unix(0, 0)
	}
	return slices.MinFunc(ends, time.Time.Compare)
}
