package ikanos

import (
	"fmt"
	"math"
	"regexp"
	"slices"
)

// Port is an entry of capability.exposes.
type Port struct {
	// Name is unique in the spec, and valid for a container and a Service.
	Name            string
	Number          int32
	Control, Public bool
}

// A port's name has at most 15 characters, and a suffix such as -65535 may take six of them.
var fitsPortName = regexp.MustCompile(`^[a-z][a-z0-9]{0,8}$`)

func readPorts(exposes value, imported map[File][]byte) (ports []Port) {
	if len(exposes.items()) == 0 {
		exposes.refuse("must list from 1 to %d ports", maxItems)
	}
	entries := inlineExposes(exposes.items(), imported)
	for _, entry := range entries {
		kind, number := entry.get("type").text(), entry.get("port")
		port := Port{
			Name: kind, Number: portNumber(number), Control: kind == "control",
			Public: slices.ContainsFunc(entry.get("tags").items(), func(tag value) bool { return tag.text() == "public" }),
		}
		if i := slices.IndexFunc(ports, func(p Port) bool { return p.Number == port.Number }); i >= 0 && port.Number != 0 {
			number.refuse("%d is taken by %s", port.Number, entries[i].path)
		}
		if !fitsPortName.MatchString(kind) {
			port.Name = "port"
		}
		if slices.ContainsFunc(ports, func(p Port) bool { return p.Name == port.Name }) {
			port.Name = fmt.Sprintf("%s-%d", port.Name, port.Number)
		}
		ports = append(ports, port)
	}
	return ports
}

func portNumber(v value) (number int32) {
	switch {
	case v.node == nil:
		v.refuse("is required")
	case v.node.ShortTag() != "!!int" || v.text() == "" || v.node.Decode(&number) != nil || number < 1 || number > math.MaxUint16:
		v.refuse("must be a number from 1 to 65535, not %.40q", v.node.Value)
		return 0
	}
	return number
}

// Main returns the port that clients call: the first that is not a control port, or else the first port.
func (s Spec) Main() Port {
	return s.Ports[max(0, slices.IndexFunc(s.Ports, func(p Port) bool { return !p.Control }))]
}
