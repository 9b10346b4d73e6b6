package sandbox

import (
	"errors"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
)

const loopback = "127.0.0.1"

type ports struct {
	etcd, etcdPeer, kubeAPIServer, apiserver, observer, health, metrics string
}

// pick stays below the ephemeral range, so that no outgoing connection takes a port while its
// process is stopped.
func (p *ports) pick() error {
	wanted := []*string{&p.etcd, &p.etcdPeer, &p.kubeAPIServer, &p.apiserver, &p.observer, &p.health, &p.metrics}
	var picked []string
	for range 1000 {
		port := strconv.Itoa(15000 + rand.IntN(15000))
		listener, err := net.Listen("tcp", local(port))
		if err != nil || listener.Close() != nil || slices.Contains(picked, port) {
			continue
		}
		*wanted[len(picked)] = port
		if picked = append(picked, port); len(picked) == len(wanted) {
			return nil
		}
	}
	return errors.New("found too few free ports between 15000 and 30000")
}

func local(port string) string { return net.JoinHostPort(loopback, port) }
