package installation

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Migrate lists the installations in a stored status that has a history but lists none.
//
// Such a status has snapshots of whole namespaces. Where a namespace has one release, they become that release's.
// Where it has several, they stay as they are until their retention ends, and each release gets a snapshot of its own.
func Migrate(status *v1alpha1.ApplicationStatus, objects []*inventory.Object, now time.Time) {
	if len(status.Installations) > 0 || status.History.Generation == 0 {
		return
	}
	gone := maps.Clone(status.Fingerprints)
	recorded := slices.DeleteFunc(slices.Clone(objects), func(o *inventory.Object) bool { return gone[o.Ref().String()] == "" })
	members, releases := Split(recorded, nil), map[string][]string{}
	for _, name := range slices.SortedFunc(maps.Keys(members), Compare) {
		releases[name.Namespace] = append(releases[name.Namespace], name.Release)
		in := migrated(status, name)
		in.Health = migratedHealth(status.Health, members[name], now)
		for _, o := range members[name] {
			in.Objects = append(in.Objects, Key(o))
			delete(gone, o.Ref().String())
		}
	}
	whole := func(namespace string) v1alpha1.Installation {
		if len(releases[namespace]) == 1 {
			return v1alpha1.Installation{Namespace: namespace, Release: releases[namespace][0]}
		}
		return v1alpha1.Installation{Namespace: namespace}
	}
	for _, object := range slices.Sorted(maps.Keys(gone)) {
		namespace, key, _ := strings.Cut(object, "/")
		in := migrated(status, whole(namespace))
		in.Objects = append(in.Objects, key)
	}
	for namespace := range releases {
		rename(status, v1alpha1.Installation{Namespace: namespace}, whole(namespace).Release)
	}
	for _, ref := range status.Snapshots {
		migrated(status, ref.Installation())
	}
	for i := range status.Installations {
		in := &status.Installations[i]
		if len(releases[in.Namespace]) > 1 {
			in.PendingSnapshot = status.History.Generation
		} else {
			in.Previous = storedPrevious(status, in.Installation)
		}
	}
}

func migrated(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation) *v1alpha1.InstallationStatus {
	in, history := Ensure(status, name), status.History
	in.Generation, in.ChangedAt, in.PendingSnapshot, in.AbsentSince = history.Generation, history.LastModifiedAt, history.PendingSnapshot, status.AbsentSince
	return in
}

// migratedHealth gives the application's incident or rollout to the installations that are not healthy.
func migratedHealth(application v1alpha1.ApplicationHealth, objects []*inventory.Object, now time.Time) v1alpha1.ApplicationHealth {
	health, _, _ := change.Assess(v1alpha1.ApplicationHealth{}, objects, change.Signs{}, now)
	health.Incident, health.ProgressingSince = "", nil
	if health.Status != v1alpha1.HealthHealthy || health.TotalReplicas == application.TotalReplicas {
		health.Incident, health.ProgressingSince = application.Incident, application.ProgressingSince
	}
	return health
}

// storedPrevious finds the snapshot from before the latest release that the history has for the namespace.
func storedPrevious(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation) (id string) {
	for _, entry := range status.History.ChangeLog {
		here := slices.DeleteFunc(slices.Clone(entry.Changes), func(c v1alpha1.FieldChange) bool { return !strings.HasPrefix(c.Object, name.Namespace+"/") })
		if entry.RollbackID != "" || !slices.ContainsFunc(here, releases) {
			continue
		}
		for _, ref := range snapshotsOf(status, name) {
			if ref.Generation < entry.Generation {
				id = ref.ID
			}
		}
	}
	return id
}
