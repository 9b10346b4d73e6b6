package change

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Unknown is the author of a change that the observer did not see.
const Unknown = "unknown"

// These keep FieldsChanged quick, and its result small enough for the author log.
const (
	maxComparedBytes = 64 << 10
	maxFieldKeys     = 16
)

// Author is who made the last write to an object. The zero Author is unknown.
type Author struct {
	User string
	// Writes has the generation's writes to the object, the latest first, if there were several.
	Writes []Write
	// Creator is who created the object in this generation, if other writes followed.
	Creator string
	// Plans names the active plans that forbid the last write, except those in Passes, which let it through on purpose.
	Plans  []string
	Passes []v1alpha1.Pass
}

// A Write is one of several to an object. Its user is empty if unknown.
type Write struct {
	User string
	// Fields is the result of FieldsChanged. A write without any may have changed every field.
	Fields []string
	Plans  []string
	Passes []v1alpha1.Pass
}

// FieldsChanged returns a short key for each field that a write changes, or nil if that is too much to list.
func FieldsChanged(before, after *inventory.Object) []string {
	if max(len(before.Manifest), len(after.Manifest)) > maxComparedBytes {
		return nil
	}
	differences := Diff(after.Kind.Name, before.Content().Object, after.Content().Object)
	if len(differences) > maxFieldKeys {
		return nil
	}
	var keys []string
	for _, difference := range differences {
		keys = append(keys, fieldKey(difference.Path))
	}
	return keys
}

func fieldKey(path string) string {
	sum := sha256.Sum256([]byte(path))
	return hex.EncodeToString(sum[:6])
}

// of narrows the author to whoever last changed a field. That is unknown if it can have been either of two users.
func (a Author) of(path string) Author {
	if len(a.Writes) == 0 || path == AnyField {
		return a
	}
	var suspects []string
	for _, w := range a.Writes {
		certain := slices.Contains(w.Fields, fieldKey(path))
		if certain || len(w.Fields) == 0 {
			suspects = append(suspects, w.User)
		}
		if certain {
			break
		}
	}
	if len(suspects) == 0 { // kube-apiserver set the field after admission, for one of the writes.
		suspects = a.Users()
	}
	a.User = ""
	if suspects = slices.Compact(suspects); len(suspects) == 1 {
		a.User = suspects[0]
	}
	return a
}

// ofCreation narrows the author to whoever created the object.
func (a Author) ofCreation() Author {
	if a.Creator != "" {
		a.User = a.Creator
	}
	return a
}

func (a Author) writes() []Write {
	if len(a.Writes) > 0 {
		return a.Writes
	}
	return []Write{{User: a.User, Plans: a.Plans, Passes: a.Passes}}
}

func (a Author) complete() bool { return len(a.Users()) == len(a.writes()) }

// Forbidden reports whether a plan forbids any of the writes.
func (a Author) Forbidden() bool {
	return slices.ContainsFunc(a.writes(), func(w Write) bool { return len(w.Plans) > 0 })
}

// Users lists everyone who is known to have written the object. A user can be listed more than once.
func (a Author) Users() (users []string) {
	for _, w := range a.writes() {
		if w.User != "" {
			users = append(users, w.User)
		}
	}
	return users
}

// usersBesides returns the other users who wrote, in order.
func usersBesides(user string, authors ...Author) (others []string) {
	for _, a := range authors {
		others = append(others, a.Users()...)
	}
	others = slices.DeleteFunc(others, func(other string) bool { return other == user })
	return slices.Compact(slices.Sorted(slices.Values(others)))
}

// AlsoWrittenBy continues a sentence about something that was created. It is empty without users.
func AlsoWrittenBy(users []string) string {
	if len(users) == 0 {
		return ""
	}
	return ", and also written by " + strings.Join(users, ", ")
}
