package discovery

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/change"
)

func TestAuthorsAreThoseWhoseWritesLeadToTheObject(t *testing.T) {
	records := []authorlog.Record{ // Latest first.
		{User: "refused", Previous: "c", Signature: "d", Refused: true},
		{User: "bob", Previous: "c", Signature: "d"},
		{User: "failed", Previous: "b", Signature: "x", Plans: []string{"other"}},
		{User: "mallory", Previous: "b", Signature: "c", Plans: []string{"holiday"}},
		{User: "recorded already", Previous: "a", Signature: "b"},
	}
	leadsTo := func(signature string) func(authorlog.Record) bool {
		return func(r authorlog.Record) bool { return r.Signature == signature }
	}
	assert.Equal(t, change.Author{User: "bob", Earlier: []string{"mallory"}, Plans: []string{"holiday"}}, authorOf(records, "b", leadsTo("d")))
	assert.Zero(t, authorOf(records, "b", leadsTo("unobserved")))
}
