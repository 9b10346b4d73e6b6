// Package announce emits the controllers' Events.
package announce

import (
	"reflect"

	"github.com/fluxcd/pkg/runtime/events"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Recorder emits Events about stored objects.
type Recorder struct{ Events events.Recorder }

// Tell emits a normal Event.
func (r Recorder) Tell(obj client.Object, reason, message string) {
	r.emit(obj, corev1.EventTypeNormal, reason, message)
}

// Warn emits a warning.
func (r Recorder) Warn(obj client.Object, reason, message string) {
	r.emit(obj, corev1.EventTypeWarning, reason, message)
}

// emit names the object at v1beta1, since kubectl events --for looks for the preferred version.
func (r Recorder) emit(obj client.Object, severity, reason, message string) {
	served := obj.DeepCopyObject()
	served.GetObjectKind().SetGroupVersionKind(v1beta1.GroupVersion.WithKind(reflect.TypeOf(obj).Elem().Name()))
	r.Events.Eventf(served, nil, severity, reason, "Reconcile", "%s", message)
}
