package access

import (
	"errors"
	"slices"
	"time"

	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Rights are a level for each scope, less the actions that are denied. The zero Rights allow nothing.
type Rights struct {
	levels [scopeCount]Level
	denied actions
}

// Everything is what an admin has.
var Everything = Rights{levels: [scopeCount]Level{Admin, Admin, Admin, Admin, Admin, Admin, Admin}}

// rightsIn returns what a role says, whether or not it is in force. A stored rule that cannot be
// read denies its whole scope.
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

// plus has the highest level win, and any deny beat it.
func (r Rights) plus(other Rights) Rights {
	for scope := range r.levels {
		r.levels[scope] = max(r.levels[scope], other.levels[scope])
	}
	r.denied |= other.denied
	return r
}

// Check returns an error that names the missing level or the deny rule. It continues a sentence
// that starts with whose rights these are.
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

// RoleEnd returns when a temporary role ends, or the zero time for any other. One whose end cannot
// be read has ended.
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
		// The stamp survives a restore from a backup, which the object's own time does not.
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
