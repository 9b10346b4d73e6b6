package change

import (
	"regexp"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// shows reports whether the values of a difference may be shown to whoever may read the application.
// In a custom resource the name of a field proves nothing about its content, so the values must look the part too.
func (d descriptor) shows(kind string, difference Difference) bool {
	if !d.public || !isCustom(kind) {
		return d.public
	}
	return d.expects(difference.Before) && d.expects(difference.After)
}

func (d descriptor) expects(value any) bool {
	switch {
	case value == nil:
		return true
	case d.class == v1alpha1.ClassScaling:
		return isQuantity(value)
	case d.class == v1alpha1.ClassDeployment:
		return !isCollection(value)
	case d.class == v1alpha1.ClassResources:
		return isResourceList(value)
	default:
		return false
	}
}

// opens reports whether Diff must look inside a field although the descriptor names it. Some operators' instances
// are a list of whole pods, and a change in there need not be scaling.
func (d descriptor) opens(difference Difference) bool {
	return d.class == v1alpha1.ClassScaling && (isCollection(difference.Before) || isCollection(difference.After))
}

func isCollection(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return true
	default:
		return false
	}
}

var quantity = regexp.MustCompile(`^[0-9.]{1,15}(?:[numk]|[KMGTPE]i?)?$`)

func isQuantity(value any) bool { return quantity.MatchString(Text(value)) }

func isResourceList(value any) bool {
	amounts, ok := value.(map[string]any)
	for _, amount := range amounts {
		ok = ok && isQuantity(amount)
	}
	return ok
}
