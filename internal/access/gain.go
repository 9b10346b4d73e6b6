package access

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
)

// A gain is the most that a write can give anyone: levels, and actions that it allows or stops denying.
// It depends only on the written object, and not on who has that role or group at the moment.
// Two concurrent writes therefore cannot combine to grant more than was checked.
type gain struct {
	levels  [scopeCount]Level
	actions actions
}

func (g *gain) grant(r Rights) {
	g.levels = Rights{levels: g.levels}.plus(r).levels
	for _, action := range catalog {
		if r.Check(action) == nil {
			g.actions |= action.bit
		}
	}
}

// between adds what someone gains when their roles change from before to after.
func (g *gain) between(before, after []*role) {
	among := func(roles []*role, r *role) bool {
		return slices.ContainsFunc(roles, func(other *role) bool { return other.Name == r.Name })
	}
	for _, r := range after {
		if !among(before, r) {
			g.grant(r.rights)
		}
	}
	for _, r := range before {
		if !among(after, r) {
			g.actions |= r.rights.denied
		}
	}
}

func (r Rights) covers(g gain) error {
	for scope := range scopeCount {
		if r.levels[scope] < g.levels[scope] {
			return fmt.Errorf("cannot grant the level %s on the scope %s, and has only %s there", g.levels[scope], scope, r.levels[scope])
		}
	}
	for _, action := range catalog {
		if err := r.Check(action); g.actions&action.bit != 0 && err != nil {
			return fmt.Errorf("cannot grant what they lack, or lift its deny, and %w", err)
		}
	}
	return nil
}

func (d *Directory) grantAllOf(g *gain, p *person) {
	if p == nil {
		return
	}
	if g.between(nil, d.rolesOf(p)); p.bootstrap() {
		g.grant(Everything)
	}
}

func (d *Directory) gainOfUser(after *Directory, was, is *person) (g gain) {
	if was != nil && is != nil {
		g.between(d.rolesOf(was), after.rolesOf(is))
	}
	// Whoever can set a User's names or identities can act as that User, so that grants all of the User's rights.
	renamed := was == nil || is == nil || !slices.Equal(NamesOf(was.User), NamesOf(is.User)) || was.Spec.Email != is.Spec.Email ||
		!slices.Equal(loginIDs(was.User), loginIDs(is.User))
	if renamed || PhaseOf(was.User) != PhaseOf(is.User) {
		after.grantAllOf(&g, is)
	}
	if renamed {
		// A name that two Users share maps to neither.
		// So adding a name can lock another User out, and removing it can let them back in.
		for _, other := range slices.Concat(d.namesakes(was), d.namesakes(is)) {
			if other != was || is != nil {
				d.grantAllOf(&g, other)
			}
		}
	}
	return g
}

// namesakes returns the Users who have one of a person's names or identities.
func (d *Directory) namesakes(p *person) (found []*person) {
	if p == nil {
		return nil
	}
	for _, name := range folded(NamesOf(p.User)) {
		found = append(found, d.known[name]...)
	}
	for _, id := range loginIDs(p.User) {
		found = append(found, d.logins[id]...)
	}
	return found
}

func (d *Directory) gainOfGroup(after *Directory, name string) (g gain) {
	var (
		had, has          []*role
		wasListed, listed []string
	)
	was, is := d.groups[name], after.groups[name]
	if was != nil {
		had, wasListed = d.rolesIn(was.provenance, was.Spec.RoleRefs), was.Spec.UserRefs
	}
	if is != nil {
		has, listed = after.rolesIn(is.provenance, is.Spec.RoleRefs), is.Spec.UserRefs
	}
	g.between(had, has)
	if !containsAll(wasListed, listed) {
		g.between(nil, has)
	}
	if !containsAll(listed, wasListed) {
		g.between(had, nil)
	}
	return g
}

func containsAll(set, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(set, name) })
}

func gainOfRole(was, is *role) (g gain) {
	sameLife := was != nil && is != nil && was.Spec.Status == is.Spec.Status && equality.Semantic.DeepEqual(was.Spec.Validity, is.Spec.Validity)
	if sameLife && was.rights == is.rights {
		return g
	}
	if is != nil {
		g.grant(is.rights)
	}
	if was != nil {
		if g.actions |= was.rights.denied; sameLife {
			g.actions &^= is.rights.denied
		}
	}
	return g
}
