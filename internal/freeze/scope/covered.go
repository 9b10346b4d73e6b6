package scope

import (
	"fmt"
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// maxCoveredBytes keeps a plan far below etcd's size limit. It allows about 10,000 objects.
const maxCoveredBytes = 512 << 10

// Cover adds the current objects of a plan's applications to status.covered.
// It removes objects only when their application is no longer in the approved spec.
func Cover(plan *v1alpha1.ProtectionPlan, resolved Resolved) error {
	var covered []v1alpha1.CoveredApplication
	size := 0
	for _, name := range slices.Compact(slices.Sorted(slices.Values(plan.Status.Approval.ApprovedSpec.Scope.ApplicationRefs))) {
		// If nobody approved the plan, it does not cover the application's objects in namespaces that require approval.
		resources := slices.DeleteFunc(slices.Clone(resolved.Members[name]), func(member string) bool {
			namespace, _, _ := strings.Cut(member, "/")
			return plan.Status.Approval.ApprovedBy == "" && slices.Contains(resolved.Guarded, namespace)
		})
		for _, earlier := range plan.Status.Covered {
			if earlier.Name == name {
				resources = append(resources, earlier.Resources...)
			}
		}
		slices.Sort(resources)
		if resources = slices.Compact(resources); len(resources) > 0 {
			covered = append(covered, v1alpha1.CoveredApplication{Name: name, Resources: resources})
		}
		for _, resource := range resources {
			size += len(resource)
		}
	}
	if size > maxCoveredBytes {
		return fmt.Errorf("the names of the applications' objects take more than %d KiB; split the plan, or scope it to namespaces", maxCoveredBytes>>10)
	}
	plan.Status.Covered = covered
	return nil
}

// PolicyInput returns the input for rendering a plan's policies. The plan must have an approved spec.
func PolicyInput(plan *v1alpha1.ProtectionPlan) policy.Plan {
	spec := plan.Status.Approval.ApprovedSpec
	var members []string
	for _, application := range plan.Status.Covered {
		members = append(members, application.Resources...)
	}
	return policy.Plan{
		Name: plan.Name, Spec: spec, Exceptions: plan.Status.Exceptions,
		// Telark's API server refuses a plan that names the release namespace.
		// Remove it here too, because a client can write the CRD directly if the write guard is off.
		Scope: policy.ScopeOf(spec.Scope, members...).Without(plan.Namespace),
	}
}
