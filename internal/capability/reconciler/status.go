package reconciler

import (
	"cmp"
	"errors"
	"fmt"

	fluxmeta "github.com/fluxcd/pkg/apis/meta"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

const (
	reasonAvailable   = "Available"
	reasonProgressing = "Progressing"
	reasonRetrying    = "Retrying"

	// The reasons for the phase Failed.
	reasonInvalidName   = "InvalidName"
	reasonInvalidSpec   = "InvalidSpec"
	reasonMissingSource = "MissingSource"
	reasonNameTaken     = "NameTaken"
	reasonRefused       = "Refused"
	reasonRolloutFailed = "RolloutFailed"
)

// A fault is an error in the user's input. Retrying cannot fix it.
type fault struct {
	reason string
	error
}

func faultf(reason, format string, args ...any) error {
	return fault{reason, fmt.Errorf(format, args...)}
}

// conclude sets the status from the result of a reconcile, which is a Deployment or an error.
func conclude(capability *v1alpha3.Capability, deployment *appsv1.Deployment, err error) {
	var bad fault
	switch {
	case errors.As(err, &bad):
		report(capability, v1alpha3.PhaseFailed, bad.reason, bad.Error())
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err), apierrors.IsBadRequest(err), apierrors.IsRequestEntityTooLargeError(err):
		report(capability, v1alpha3.PhaseFailed, reasonRefused, err.Error())
	case err != nil:
		report(capability, "", reasonRetrying, err.Error())
	default:
		phase, reason, message := rollout(deployment)
		report(capability, phase, reason, message)
	}
}

func rollout(deployment *appsv1.Deployment) (phase v1alpha3.Phase, reason, message string) {
	status, complete := deployment.Status, false
	for _, condition := range status.Conditions {
		switch {
		case status.ObservedGeneration < deployment.Generation:
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue:
			message = ": " + condition.Message
		case condition.Type != appsv1.DeploymentProgressing:
		case condition.Reason == "ProgressDeadlineExceeded":
			return v1alpha3.PhaseFailed, reasonRolloutFailed, condition.Message
		default:
			// This reason does not change while the autoscaler adds pods, so the Capability stays Ready.
			complete = condition.Reason == "NewReplicaSetAvailable"
		}
	}
	if complete && status.UpdatedReplicas == status.Replicas && status.AvailableReplicas > 0 {
		return v1alpha3.PhaseRunning, reasonAvailable, "the pods run the current spec"
	}
	return v1alpha3.PhaseRunning, reasonProgressing, "waiting for the pods" + message
}

// report sets the phase and the conditions. An empty phase keeps the current one.
func report(capability *v1alpha3.Capability, phase v1alpha3.Phase, reason, message string) {
	status := &capability.Status
	status.ObservedGeneration, status.Phase, status.Label = capability.Generation, cmp.Or(phase, status.Phase), cmp.Or(status.Label, capability.Name)
	set := func(kind string, value metav1.ConditionStatus) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: kind, Status: value, Reason: reason, Message: fmt.Sprintf("%.2000s", message), ObservedGeneration: capability.Generation,
		})
	}
	if reason == reasonAvailable {
		set(fluxmeta.ReadyCondition, metav1.ConditionTrue)
	} else {
		set(fluxmeta.ReadyCondition, metav1.ConditionFalse)
	}
	if phase == v1alpha3.PhaseFailed {
		set(fluxmeta.StalledCondition, metav1.ConditionTrue)
	} else {
		meta.RemoveStatusCondition(&status.Conditions, fluxmeta.StalledCondition)
	}
}
