// Package announce emits the controllers' Events.
package announce

import (
	"fmt"
	"reflect"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/fluxcd/pkg/runtime/events"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Recorder emits Events about stored objects.
type Recorder struct {
	cluster events.Recorder
	flux    *forwarder
}

// New returns a recorder that also posts to Flux's notification-controller, if it has an address for it.
func New(mgr ctrl.Manager, controller, fluxAddress string) (Recorder, error) {
	cluster, err := events.NewRecorder(ctrl.Log, "", controller, events.WithManager(mgr))
	if err != nil || fluxAddress == "" {
		return Recorder{cluster: cluster}, err
	}
	poster, err := events.NewRecorder(ctrl.Log, fluxAddress, controller, events.WithScheme(mgr.GetScheme()))
	if err != nil {
		return Recorder{}, fmt.Errorf("the address of notification-controller: %w", err)
	}
	flux := &forwarder{poster: poster, unsent: make(chan notice, maxUnsent)}
	return Recorder{cluster: cluster, flux: flux}, mgr.Add(flux)
}

// Tell emits a normal Event.
func (r Recorder) Tell(obj client.Object, reason, message string) {
	r.emit(obj, corev1.EventTypeNormal, reason, message)
}

// Warn emits a warning.
func (r Recorder) Warn(obj client.Object, reason, message string) {
	r.emit(obj, corev1.EventTypeWarning, reason, message)
}

// emit refers to the object at v1beta1, because kubectl events --for looks for the preferred version.
func (r Recorder) emit(obj client.Object, severity, reason, message string) {
	served := obj.DeepCopyObject()
	served.GetObjectKind().SetGroupVersionKind(v1beta1.GroupVersion.WithKind(reflect.TypeOf(obj).Elem().Name()))
	n := notice{about: served, severity: severity, reason: reason, message: message}
	if n.send(r.cluster); r.flux != nil {
		r.flux.offer(n)
	}
}
