package integration

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	refusalOfObject = regexp.MustCompile(`"([^" ]+)"(?: is forbidden: ValidatingAdmissionPolicy .*|: Telark protection) plan "([^"]+)" refuses .*\(rule ([a-z-]+)\)`)
	auditWarning    = regexp.MustCompile(`plan "([^"]+)" is in audit mode.*\(rule ([a-z-]+)\)`)
)

func TestCanIAgreesWithAdmissionOnRandomPlansAndWrites(t *testing.T) {
	t.Parallel()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("TELARK_SEED"), "1"), 10, 64)
	require.NoError(t, err, "TELARK_SEED")
	t.Logf("TELARK_SEED=%d", seed)
	w := newWorld(t, seed)

	seen := map[string]int{}
	for _, a := range actors {
		w.compare(a, w.randomWrites(), "", "apply --validate=false --openapi-patch=false", seen)
		w.compare(a, w.randomRepairs(), "", "apply --validate=false --openapi-patch=false", seen)
	}
	for _, a := range shuffled(w, actors)[:2] {
		w.compare(a, w.randomDeletions(), "--delete", "delete --wait=false", seen)
	}
	t.Log(seen)
	for what, least := range map[string]int{
		"refused": 40, "allowed": 100, "audit": 1, "exception": 1, "repair": 1, "keep-labels": 1, "unchanged allowed": 40,
		"create refused": 3, "create allowed": 10, "update refused": 10, "update allowed": 5, "delete refused": 2, "delete allowed": 2,
	} {
		assert.GreaterOrEqual(t, seen[what], least, "too few of %q for agreement to mean much", what)
	}
}

// compare asks can-i, as a viewer, and has the actor send the same manifests with the real kubectl.
func (w *world) compare(a actor, manifests, flag, verb string, seen map[string]int) {
	t := w.t
	asker, sender := telark(t, "viewer").with("--for-user", a.user), shell{t: t}.as(a.user)
	for _, group := range a.groups {
		asker, sender = asker.with("--for-group", group), sender.with("--as-group", group)
	}
	var (
		got    canIOutput
		answer string
	)
	// Discovery may still add to what a plan covers, and then the two were asked of different plans.
	for before := map[string]string(nil); ; {
		now := w.settled()
		if maps.Equal(before, now) {
			break
		}
		before, got = now, asker.reading(manifests).canI("-f - "+flag)
		answer, _ = sender.reading(manifests).try(verb + " --dry-run=server -o name -f -")
	}

	refusals, audits, expectedAudits := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, match := range refusalOfObject.FindAllStringSubmatch(answer, -1) {
		refusals[match[1]] = match[2] + " " + match[3]
	}
	for _, match := range auditWarning.FindAllStringSubmatch(answer, -1) {
		audits[match[1]+" "+match[2]] = true
	}
	documents := strings.Split(strings.TrimSuffix(manifests, "---\n"), "---\n")
	require.Len(t, got.Objects, len(documents))
	for i, object := range got.Objects {
		refusal, refused := refusals[object.Name]
		require.NotEqual(t, refused, strings.Contains(answer, "/"+object.Name+"\n"), "%s must pass or meet a plan:\n%s",
			object.Name, regexp.MustCompile(`.*"`+object.Name+`" is .*`).FindString(answer))
		outcome := map[bool]string{true: "refused", false: "allowed"}[refused]
		if assert.Equal(t, refused, object.Outcome == "refused", "%s, %s: can-i says %+v of\n%s\nand admission %q; applied before:\n%s",
			a.user, verb, object, documents[i], refusal, w.stored(object.Name)) && refused {
			assert.Contains(t, object.rules("refused"), refusal, "%s: %s", a.user, object.Name)
		}
		for _, rule := range object.rules("audited") {
			expectedAudits[rule] = true
		}
		seen[outcome]++
		seen[object.Action+" "+outcome]++
		seen["audit"] += len(object.rules("audited"))
		seen["repair"] += len(object.rules("repair"))
		seen["keep-labels"] += strings.Count(strings.Join(object.rules("refused"), " "), "keep-labels")
		seen["exception"] += len(object.rules("excepted"))
	}
	// kubectl prints each warning once, and without its object.
	assert.Equal(t, audits, expectedAudits, "%s, %s", a.user, verb)
	assert.Equal(t, len(refusals) == 0, got.Allowed)
}

func (w *world) stored(name string) string {
	if i := slices.IndexFunc(w.objects, func(v variant) bool { return v.name == name }); i >= 0 {
		return w.objects[i].manifest("0")
	}
	return "nothing"
}
