package report

import "github.com/telark/apiserver/pkg/apis/telark/v1beta1"

// A trimmer is a list with any type of row.
type trimmer interface {
	trim(limit int)
	length() int
	storedSize() int
}

func listsOf(r *v1beta1.PlanReport) []trimmer {
	return []trimmer{enforced(r), gaps(r), absences(r), tampering(r), exceptions(r), cancellations(r), changes(r), rollbacks(r), violations(r), specs(r)}
}

// trim cuts each list down to its limit.
func trim(r *v1beta1.PlanReport) {
	specs(r).trim(maxSpecs)
	for _, l := range listsOf(r) {
		l.trim(maxRows)
	}
}

// shrink halves the list that takes the most room, so that its size costs no other list a row.
// It returns false if no list has a row to spare.
func shrink(r *v1beta1.PlanReport) bool {
	var largest trimmer
	most := 0
	for _, l := range listsOf(r) {
		if size := l.storedSize(); l.length() > 1 && size > most {
			largest, most = l, size
		}
	}
	if largest == nil {
		return false
	}
	largest.trim(largest.length() / 2)
	return true
}

func drop(r *v1beta1.PlanReport, name string, rows int64) {
	if rows == 0 {
		return
	}
	if r.Dropped == nil {
		r.Dropped = map[string]int64{}
	}
	r.Dropped[name] += rows
}
