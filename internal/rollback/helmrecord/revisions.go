package helmrecord

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The statuses of a revision that no Helm command is working on.
const (
	Deployed   = "deployed"
	Superseded = "superseded"
	failed     = "failed"
)

// A Revision is what the metadata of Helm's Secret or ConfigMap says.
type Revision struct {
	Number  int
	Status  string
	Created time.Time
	labels  map[string]string
}

// Selector returns the labels of a release's records.
func Selector(release string) map[string]string {
	return map[string]string{"owner": "helm", "name": release}
}

// ObjectName returns the name of a revision's Secret or ConfigMap.
func ObjectName(release string, number int) string {
	return fmt.Sprintf("sh.helm.release.v1.%s.v%d", release, number)
}

// Revisions returns a release's revisions, newest first.
func Revisions(release string, stored []metav1.PartialObjectMetadata) []Revision {
	var revisions []Revision
	for _, o := range stored {
		if number, _ := strconv.Atoi(o.Labels["version"]); o.Name == ObjectName(release, number) {
			revisions = append(revisions, Revision{number, o.Labels["status"], o.CreationTimestamp.Time, o.Labels})
		}
	}
	slices.SortFunc(revisions, func(a, b Revision) int { return cmp.Compare(b.Number, a.Number) })
	return revisions
}

// baseline returns the revision with which Helm will compare the next upgrade.
func baseline(revisions []Revision) (Revision, error) {
	if latest := revisions[0]; !slices.Contains([]string{Deployed, Superseded, failed}, latest.Status) {
		return Revision{}, fmt.Errorf("its revision %d is %s", latest.Number, latest.Status)
	}
	return revisions[max(0, slices.IndexFunc(revisions, func(r Revision) bool { return r.Status == Deployed }))], nil
}

// labelsAfter keeps the labels that the user gave the release.
func labelsAfter(latest Revision, now time.Time) map[string]string {
	labels := maps.Clone(latest.labels)
	delete(labels, "modifiedAt")
	labels["version"], labels["status"], labels["createdAt"] = strconv.Itoa(latest.Number+1), Deployed, strconv.FormatInt(now.Unix(), 10)
	return labels
}
