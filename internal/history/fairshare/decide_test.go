package fairshare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// taken returns a snapshot whose name is its namespace, a slash and its age rank. Each part takes 40 bytes.
func taken(name string, need Need, size int64, parts ...string) Snapshot {
	namespace, rank, _ := strings.Cut(name, "/")
	ref := &v1alpha1.SnapshotRef{Path: name, Namespace: namespace, Size: size, TakenAt: metav1.Unix(int64(rank[0]), 0)}
	for _, part := range parts {
		ref.Parts = append(ref.Parts, v1alpha1.SnapshotPart{Path: namespace + part, Size: 40})
	}
	return Snapshot{SnapshotRef: ref, Need: need}
}

func TestWhoGivesWayInABudgetOf100(t *testing.T) {
	const refused = "refused"
	for name, c := range map[string]struct {
		stored   []Snapshot
		incoming Snapshot
		want     string
	}{
		"nobody, while there is room":   {[]Snapshot{taken("a/1", History, 90)}, taken("b/2", Latest, 10), ""},
		"nobody, for a part they share": {[]Snapshot{taken("a/1", History, 1, "x", "y")}, taken("a/2", Latest, 1, "x", "y"), ""},
		"the hog's oldest, not a small neighbour's older one": {
			[]Snapshot{taken("b/1", History, 10), taken("a/3", History, 40), taken("a/2", History, 40)}, taken("c/4", Latest, 20), "a/2"},
		"every snapshot that holds a part": {
			[]Snapshot{taken("a/1", History, 1, "x"), taken("a/2", History, 1, "x"), taken("a/3", History, 1, "y")}, taken("b/4", Latest, 30), "a/1 a/2"},
		"history, then the latest, before an older way back": {
			[]Snapshot{taken("a/1", WayBack, 40), taken("a/2", History, 30), taken("a/3", Latest, 30)}, taken("b/4", Latest, 50), "a/2 a/3"},
		"a way back, for a namespace within its share": {
			[]Snapshot{taken("a/1", WayBack, 50), taken("a/2", WayBack, 50)}, taken("b/3", Latest, 10), "a/1"},
		"a second way back, before another installation's last": {
			[]Snapshot{taken("a/1", LastWayBack, 50), taken("a/2", WayBack, 50)}, taken("b/3", Latest, 10), "a/2"},
		"the hog's own history": {
			[]Snapshot{taken("b/1", History, 20), taken("a/2", History, 70)}, taken("a/3", Latest, 70), "a/2"},
		"the hog's new snapshot, before its ways back": {
			[]Snapshot{taken("a/1", History, 5), taken("a/2", WayBack, 70)}, taken("a/3", Latest, 70), refused},
		"a snapshot that is larger than the budget": {[]Snapshot{taken("a/1", History, 60)}, taken("b/2", Latest, 101), refused},
		"nothing that a rollback uses":              {[]Snapshot{taken("a/1", InUse, 100)}, taken("b/2", Latest, 10), ""},
		"no neighbour, for a hog's rollback":        {[]Snapshot{taken("b/1", History, 20)}, taken("a/2", InUse, 200), ""},
	} {
		verdict := Decide(100, c.stored, c.incoming)
		var got []string
		for _, s := range verdict.Evicted {
			got = append(got, s.Path)
		}
		if !verdict.Admitted {
			got = append(got, refused)
		}
		assert.Equal(t, c.want, strings.Join(got, " "), name)
	}
}

// bytesOf adds up the distinct paths, without the code under test.
func bytesOf(snapshots []Snapshot, counts func(Snapshot) bool) (total int64) {
	sizes := map[string]int64{}
	for _, s := range snapshots {
		if counts(s) {
			sizes[s.Path] = s.Size
			for _, part := range s.Parts {
				sizes[part.Path] = part.Size
			}
		}
	}
	for _, size := range sizes {
		total += size
	}
	return total
}

func everywhere(Snapshot) bool { return true }

func in(namespace string) func(Snapshot) bool {
	return func(s Snapshot) bool { return s.Namespace == namespace }
}

func randomSnapshot(random *rand.Rand, namespaces, step int) Snapshot {
	var parts []string
	for _, part := range random.Perm(4)[:random.IntN(3)] {
		parts = append(parts, fmt.Sprint(":", part+step/10))
	}
	needs := []Need{History, History, History, History, Latest, Latest, WayBack, LastWayBack, InUse}
	namespace := min(random.IntN(namespaces), random.IntN(namespaces)) // The first ones are the busiest.
	s := taken(fmt.Sprintf("%d/%d", namespace, step), needs[random.IntN(len(needs))], 1+random.Int64N(60), parts...)
	s.TakenAt = metav1.Unix(int64(step), 0)
	return s
}

func TestAnyRunOfSnapshotsIsBoundedAndFair(t *testing.T) {
	var refusals, waysBackLost int
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		budget, namespaces := 100+random.Int64N(1500), 1+random.IntN(6)
		var stored []Snapshot
		for step := range 60 {
			at := fmt.Sprintf("seed %d, step %d", seed, step)
			incoming := randomSnapshot(random, namespaces, step)
			verdict, all := Decide(budget, stored, incoming), append(slices.Clone(stored), incoming)
			random.Shuffle(len(stored), func(i, j int) { stored[i], stored[j] = stored[j], stored[i] })
			require.Equal(t, verdict, Decide(budget, stored, incoming), "the order decides nothing: %s", at)
			equalShare := budget / int64(namespaces)
			if !verdict.Admitted {
				refusals++
				require.Empty(t, verdict.Evicted, at)
				require.NotEqual(t, InUse, incoming.Need, at)
				require.Greater(t, bytesOf(all, in(incoming.Namespace)), max(equalShare, verdict.Share), at)
				continue
			}
			for _, victim := range verdict.Evicted {
				require.Greater(t, bytesOf(all, everywhere), budget, "evicted for nothing: %s", at)
				require.Greater(t, bytesOf(all, in(victim.Namespace)), equalShare, "evicted within its share: %s", at)
				require.NotEqual(t, InUse, victim.Need, at)
				for _, s := range all[:len(all)-1] {
					sooner := s.Need < victim.Need || s.Need == victim.Need && s.TakenAt.Before(&victim.TakenAt)
					require.False(t, sooner && s.Namespace == victim.Namespace, "%s went before %s: %s", victim.Path, s.Path, at)
				}
				if victim.Need == WayBack {
					waysBackLost++
				}
				all = slices.DeleteFunc(all, func(s Snapshot) bool { return s == victim })
			}
			stored = all
			forRollbacks := bytesOf(stored, func(s Snapshot) bool { return s.Need == InUse })
			require.LessOrEqual(t, bytesOf(stored, everywhere), budget+forRollbacks, at)
			if step%5 == 0 { // The rollbacks end.
				for i := range stored {
					stored[i].Need = min(stored[i].Need, LastWayBack)
				}
			}
		}
	}
	assert.Positive(t, refusals)
	assert.Positive(t, waysBackLost)
}
