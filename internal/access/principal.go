package access

import (
	"strings"

	"github.com/telark/apiserver/internal/platform/username"
)

// SessionPrefix starts the user name and each group of a session. No User can therefore become system:masters, or a
// service account.
const SessionPrefix = username.SessionPrefix

// A Principal is who sends a request.
type Principal struct {
	// Name is a Kubernetes user name, or SessionPrefix and the name of a User.
	Name string
	// Session is true if they have signed in to the shared console. Without it, the prefix means nothing.
	Session bool
	// Groups names the Groups that the session's issuer has put them in.
	Groups []string
}

// Named returns the principal that Kubernetes has authenticated under a name.
func Named(name string) Principal { return Principal{Name: name} }

// SignedIn returns the principal of a User's session.
func SignedIn(user string, groups ...string) Principal {
	return Principal{Name: SessionPrefix + user, Session: true, Groups: groups}
}

// personsOf returns the Users that a principal maps to.
func (d *Directory) personsOf(who Principal) []*person {
	if !who.Session {
		return d.matching(who.Name)
	}
	return d.behindSessionName(who.Name)
}

func (d *Directory) behindSessionName(name string) []*person {
	if user, prefixed := strings.CutPrefix(name, SessionPrefix); prefixed && d.users[user] != nil {
		return []*person{d.users[user]}
	}
	return nil
}
