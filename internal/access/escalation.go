package access

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// CheckWrite refuses a write of a User, a Group or an AccessRole that would give anyone more rights than the caller
// has. The directory must have the object's previous version. For a deletion, pass Gone(obj). The caller's name is left
// out of the errors, as in Identify.
func (d *Directory) CheckWrite(caller Principal, obj metav1.Object, now time.Time) error {
	rights, err := d.Rights(caller, now)
	if err != nil {
		return err
	}
	after, name := d.With(obj), obj.GetName()
	var g gain
	switch obj.(type) {
	case *v1alpha1.User:
		g = d.gainOfUser(after, d.users[name], after.users[name])
	case *v1alpha1.Group:
		g = d.gainOfGroup(after, name)
	default:
		g = gainOfRole(d.roles[name], after.roles[name])
	}
	if err := rights.covers(g); err != nil {
		return err
	}
	if user, ok := obj.(*v1alpha1.User); ok {
		if err := d.checkNames(after, caller, rights, user); err != nil {
			return err
		}
	}
	return d.checkOwnGain(after, caller, now)
}

// checkOwnGain stops a caller from keeping for good what they have only for a time, for a session, or from an issuer.
func (d *Directory) checkOwnGain(after *Directory, caller Principal, now time.Time) error {
	own := func(d *Directory, as Principal, t time.Time) Rights {
		if found := d.personsOf(caller); len(found) == 1 {
			return d.rightsOf(found[0], as, t)
		}
		return Rights{}
	}
	for _, as := range []Principal{caller, {Session: caller.Session}, {}} {
		for _, t := range append(d.Expiries(caller, now), now) {
			var g gain
			if g.grant(own(after, as, t)); own(d, as, t).covers(g) != nil {
				return errors.New("cannot make their own rights greater or last longer")
			}
		}
	}
	return nil
}

// checkNames stops a caller from escaping four-eyes or a suspension by removing a name from a User.
// It also stops them from giving their own name to a second User.
func (d *Directory) checkNames(after *Directory, caller Principal, rights Rights, user *v1alpha1.User) error {
	if len(after.personsOf(caller)) > 1 {
		return errors.New("cannot give their own name to a second User")
	}
	was := d.users[user.Name]
	if was == nil || user.DeletionTimestamp == nil && containsAll(NamesOf(user), NamesOf(was.User)) {
		return nil
	}
	if own := slices.Contains(d.personsOf(caller), was) && user.DeletionTimestamp == nil; own || PhaseOf(was.User) != v1alpha1.UserActive {
		if err := rights.Check(To("suspend", Users)); err != nil {
			return fmt.Errorf("cannot take a name from their own User or from one who is not active, and %w", err)
		}
	}
	return nil
}

// CheckActAs returns an error unless rights include everything that the User's roles could grant.
func (d *Directory) CheckActAs(rights Rights, user string) error {
	var g gain
	d.grantAllOf(&g, d.users[user])
	return rights.covers(g)
}

// CheckInvite returns an error unless rights allow inviting a User. Whoever has the link can act as that User.
func (d *Directory) CheckInvite(rights Rights, user string) error {
	return cmp.Or(rights.Check(To("invite", Users)), d.CheckActAs(rights, user))
}

// CheckTrust returns an error unless the rights allow choosing whom sign-in believes. Whoever can is able to be anyone.
func (r Rights) CheckTrust() error {
	if err := r.Check(To("signin", "telarkconfigs")); err != nil || r == Everything {
		return err
	}
	return NeedsAdmin("change how people sign in, with no deny rule")
}
