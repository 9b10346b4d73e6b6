package planner

import (
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/handover"
)

const nodePort = "nodePort"

func (s *Step) portsOf(service *unstructured.Unstructured) []map[string]any {
	if s.Kind.Name != inventory.Service {
		return nil
	}
	return items(at(service, "spec", "ports"))
}

// keepNodePorts restores the node ports that someone chose. One that the cluster picked keeps its live number.
// Without a live number the target has none, and the write asks for the former one.
func (s *Step) keepNodePorts() {
	var picked []map[string]any
	for _, port := range s.portsOf(s.Target) {
		live := s.livePort(port)
		// Without writers, a snapshot does not say who picked a port. One that is chosen now most likely was then.
		if port[nodePort] != nil && !chose(s.Writers, port) && (len(s.Writers) > 0 || !chose(s.liveWriters(), live)) {
			picked = append(picked, port)
		}
	}
	for _, port := range picked {
		former, live := port[nodePort], s.livePort(port)[nodePort]
		delete(port, nodePort)
		inUse := slices.ContainsFunc(s.portsOf(s.Target), func(other map[string]any) bool { return other[nodePort] == live && other["port"] != port["port"] })
		switch {
		case live != nil && !inUse:
			if port[nodePort] = live; live != former {
				s.say("port %v keeps the node port %v, since its former one is not known to have been chosen", port["port"], live)
			}
		case slices.Contains(s.takenPorts, former.(int64)):
			s.say("port %v gets a new node port, because %v is taken", port["port"], former)
		default:
			s.say("port %v gets the node port %v again if that is free, and otherwise a new one", port["port"], former)
		}
	}
}

// livePort returns the live port with the same number, or else with the same name.
func (s *Step) livePort(port map[string]any) (found map[string]any) {
	for _, live := range s.portsOf(s.Current) {
		if live["port"] == port["port"] && live["protocol"] == port["protocol"] {
			return live
		}
		if live["name"] == port["name"] {
			found = live
		}
	}
	return found
}

// chose reports whether one of the writers sent a port's node port. What a rollback asks for is no choice.
func chose(writers []inventory.Writer, port map[string]any) bool {
	if port == nil {
		return false
	}
	path := fieldpath.MakePathOrDie("spec", "ports", fieldpath.KeyByFields("port", port["port"], "protocol", port["protocol"]), nodePort)
	return slices.ContainsFunc(writers, func(w inventory.Writer) bool { return w.Manager != handover.FieldManager && w.Fields.Paths().Has(path) })
}

// askForFormerNodePorts prefers the numbers that the Service had, because firewalls and balancers may still point there.
func (s Step) askForFormerNodePorts(desired *unstructured.Unstructured) {
	for _, port := range s.portsOf(desired) {
		if former, ok := s.formerNodePort(port); ok {
			port[nodePort] = former
		}
	}
}

// formerNodePort returns the number to ask for, if the target leaves a port's to the cluster.
func (s Step) formerNodePort(port map[string]any) (int64, bool) {
	for _, stored := range s.portsOf(s.Stored) {
		if former, had := stored[nodePort].(int64); had && stored["port"] == port["port"] && stored["protocol"] == port["protocol"] {
			return former, port[nodePort] == nil && !slices.Contains(s.takenPorts, former)
		}
	}
	return 0, false
}

// GiveUpNodePort stops asking for a former node port that the error refuses. It reports whether there was one.
func (s *Step) GiveUpNodePort(err error, includeSecrets bool) bool {
	for i, port := range s.portsOf(s.Target) {
		refused := refuses(err, func(field string) bool { return field == fmt.Sprintf("spec.ports[%d].nodePort", i) })
		if former, asked := s.formerNodePort(port); asked && refused {
			s.takenPorts = append(s.takenPorts, former)
			s.decide(includeSecrets)
			return true
		}
	}
	return false
}

// refuses reports whether an error has a matching field among its causes.
func refuses(err error, matches func(field string) bool) bool {
	var refusal apierrors.APIStatus
	return errors.As(err, &refusal) && refusal.Status().Details != nil &&
		slices.ContainsFunc(refusal.Status().Details.Causes, func(cause metav1.StatusCause) bool { return matches(cause.Field) })
}

// acceptAllocatedNodePorts gives the target's ports that have no node port the live one.
func (s *Step) acceptAllocatedNodePorts() {
	for _, port := range s.portsOf(s.Target) {
		if live := s.livePort(port)[nodePort]; port[nodePort] == nil && live != nil {
			port[nodePort] = live
		}
	}
}
