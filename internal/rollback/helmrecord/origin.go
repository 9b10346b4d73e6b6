package helmrecord

import "slices"

// maxSearched bounds the revisions that are read. Helm keeps ten by default.
const maxSearched = 25

// origin returns the newest revision that deploys the objects as they were restored, if Helm still has one.
// A revision that only dropped fields agrees with them too, so one from before the snapshot must fit as well.
func (r Release) origin(rollback Rollback) (source, error) {
	var newest source
	best, confirmed := 0, false
	for _, revision := range r.Revisions[:min(len(r.Revisions), maxSearched)] {
		candidate, err := r.read(revision)
		if err != nil {
			return source{}, err
		}
		fit := rollback.fit(candidate.manifest)
		if fit > best {
			newest, best, confirmed = candidate, fit, false
		}
		confirmed = confirmed || fit == best && !revision.Created.After(rollback.TakenAt)
	}
	if !confirmed {
		return source{}, nil
	}
	return newest, nil
}

// fit counts the values on which a manifest and the objects agree.
// It is zero if the manifest would undo a write or a deletion.
func (rollback Rollback) fit(m manifest) (values int) {
	if slices.ContainsFunc(m, rollback.deleted) {
		return 0
	}
	for _, o := range rollback.Objects {
		if d, listed := m.find(o.ref()); listed {
			count, agrees := agreement(d, o)
			if !agrees && o.written() {
				return 0
			}
			values += count
		}
	}
	return values
}
