package planner

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/platform/safetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Step is what a rollback does with one object.
type Step struct {
	Ref    v1alpha1.ResourceRef
	Kind   inventory.Kind
	Action v1alpha1.RestoreAction
	// Message says what is not restored, and why.
	Message string
	// Pods says why the object does not reach the pods, and what to run.
	Pods string
	// Obstacle says why Kubernetes will refuse the write, and what to do about it.
	Obstacle string

	// Live is the object in the cluster and Current its manifest. Both are nil if it does not exist.
	Live    client.Object
	Current *unstructured.Unstructured
	// Stored is the snapshot's manifest. In Target, the fields that are not restored have their live values.
	// Both are nil if the object is not in the snapshot, or cannot be decrypted.
	Stored, Target *unstructured.Unstructured
	// Autoscaled is whether an autoscaler owns the replicas after the rollback.
	Autoscaled bool
	// Owner describes the custom resource whose operator writes the object, if one does.
	Owner string
	// Writers are the object's field managers when the snapshot was taken, if the snapshot has them.
	Writers []inventory.Writer
	// Stamped has the paths that a webhook sets anew on each write. Deviation ignores them.
	Stamped []string

	around surroundings
	// unserved is true if the cluster does not have the kind.
	unserved bool
	// takenPorts are former node ports that the cluster has refused.
	takenPorts []int64
	// addresses are those that someone had chosen for a Service, if any.
	addresses      *inventory.Addresses
	clusterIPTaken bool
}

// Writes reports whether the step creates or updates its object.
func (s Step) Writes() bool {
	return s.Action == v1alpha1.ActionCreate || s.Action == v1alpha1.ActionUpdate
}

// Deletes reports whether the step deletes its object.
func (s Step) Deletes() bool { return s.Action == v1alpha1.ActionDelete }

// Changes reports whether the step changes the cluster.
func (s Step) Changes() bool { return s.Writes() || s.Deletes() }

// Terminating reports whether an object that should match the snapshot is on its way out.
func (s Step) Terminating() bool {
	return s.Target != nil && s.Action != v1alpha1.ActionSkip && s.Gone() && s.Live != nil
}

// Gone reports whether the object does not exist, or is being deleted.
func (s Step) Gone() bool { return s.Live == nil || s.Live.GetDeletionTimestamp() != nil }

// Source returns the GitOps object that applies the step's object, and so could undo the step.
func (s Step) Source() marks.Source {
	if s.Live == nil && s.Target == nil {
		return marks.Source{}
	}
	var managers []string
	if s.Live == nil { // A manifest has no managedFields.
		for _, writer := range s.Writers {
			managers = append(managers, writer.Manager)
		}
	}
	source := marks.SourceOf(cmp.Or[client.Object](s.Live, s.Target), managers...)
	// An annotation can be far longer than any real name, and a hold stores the source of each object.
	source.Namespace, source.Name = change.Clip(source.Namespace), change.Clip(source.Name)
	return source
}

// Diff returns how the object differs from its target. It holds the values of Secrets.
func (s Step) Diff() []change.Difference {
	if s.Current == nil || s.Target == nil {
		return nil
	}
	return change.Diff(s.Ref.Kind, s.Current.Object, s.Target.Object)
}

func (s Step) local() inventory.Local { return inventory.Local{Kind: s.Ref.Kind, Name: s.Ref.Name} }

// say adds to the message.
func (s *Step) say(format string, args ...any) {
	s.Message = strings.TrimPrefix(s.Message+"; "+fmt.Sprintf(format, args...), "; ")
}

// maxAdvice leaves room for a command that has the longest names.
const maxAdvice = 1000

// Result returns a step's result before anything is written.
func Result(step Step) v1alpha1.RollbackResult {
	outcome := map[v1alpha1.RestoreAction]v1alpha1.RestoreOutcome{
		v1alpha1.ActionNone: v1alpha1.OutcomeUnchanged, v1alpha1.ActionSkip: v1alpha1.OutcomeSkipped, v1alpha1.ActionLeave: v1alpha1.OutcomeLeft,
	}[step.Action]
	return v1alpha1.RollbackResult{
		ResourceRef: step.Ref, APIVersion: step.Kind.CustomAPIVersion(), Action: step.Action, Outcome: cmp.Or(outcome, v1alpha1.OutcomePending),
		Message: change.Clip(step.Message), Pods: safetext.Clip(step.Pods, maxAdvice),
	}
}
