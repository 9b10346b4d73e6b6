package validation

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func timeRange(path *field.Path, r v1alpha1.TimeRange) field.ErrorList {
	var errs field.ErrorList
	start, err := timetext.ParseTime(r.StartAt)
	if err != nil {
		errs = append(errs, field.Invalid(path.Child("startAt"), r.StartAt, err.Error()))
	}
	end, err := timetext.ParseTime(r.EndAt)
	if err != nil {
		errs = append(errs, field.Invalid(path.Child("endAt"), r.EndAt, err.Error()))
	}
	if len(errs) == 0 && !end.After(start) {
		errs = append(errs, field.Invalid(path.Child("endAt"), r.EndAt, "must be after startAt, "+r.StartAt))
	}
	return errs
}

func recurrence(path *field.Path, spec *v1alpha1.ProtectionPlanSpec) field.ErrorList {
	if _, errs := window.ParseRecurrence(path, spec.Recurrence); len(errs) > 0 {
		return errs
	}
	// Any other error is in the time range, and has been reported there.
	if _, err := window.Of(spec); errors.Is(err, window.ErrNeverOpens) {
		return field.ErrorList{field.Invalid(path.Child("windows"), field.OmitValueType{}, "none of them falls within spec.timeRange")}
	}
	return nil
}
