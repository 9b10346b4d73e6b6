//go:build cluster

// Package cluster tests the images, the charts and install.yaml in real containers.
// Each test has a control plane and two nodes, in namespaces of its own.
package cluster

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/test/internal/sandbox"
)

const (
	home         = sandbox.Namespace
	controlPlane = "10.0.0.1"
)

// version is the one that make images and make dist built.
var version = os.Getenv("TELARK_VERSION")

type cluster struct {
	*sandbox.Sandbox
	// ctx outlives the subtests, whose cleanups still run commands.
	ctx          context.Context
	admin, alice client.Client
	nodes        []node
}

// startCluster returns a cluster that has every image, and nothing installed.
func startCluster(t *testing.T, dir string) *cluster {
	log.SetLogger(logr.Discard())
	c := &cluster{ctx: t.Context(), nodes: []node{
		{Name: "left", Address: "10.0.0.2", PodRange: "10.1.2.0/24"},
		{Name: "right", Address: "10.0.0.3", PodRange: "10.1.3.0/24"},
	}}
	c.makeNetwork(t)

	var err error
	c.Sandbox, err = sandbox.Start(c.ctx, sandbox.Options{Dir: dir, Bare: true, Address: controlPlane, Progress: io.Discard})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	c.admin, c.alice = c.clientAs(t, ""), c.clientAs(t, "alice")
	// containerd finds its shim on PATH, as the test finds ctr.
	t.Setenv("PATH", filepath.Dir(c.tool(t, "containerd"))+":"+os.Getenv("PATH"))

	c.startScheduler(t)
	images := append(c.telarkImages(), workloadImages(t))
	for _, n := range c.nodes {
		c.startNode(t, n, images)
	}
	c.startProxy(t)
	for _, n := range c.nodes {
		c.awaitsSchedulable(t, n)
	}
	return c
}

// makeNetwork gives the control plane and each node an address. They share one network namespace.
func (c *cluster) makeNetwork(t *testing.T) {
	ip := func(args string) { run(t, exec.Command("ip", strings.Fields(args)...)) }
	ip("link set lo up")
	ip("link add nodes up type bridge")
	ip("address add " + controlPlane + "/24 dev nodes")
	for _, n := range c.nodes {
		ip("address add " + n.Address + "/24 dev nodes")
	}
	// A packet for a Service needs some route before kube-proxy's rules redirect it. The bridge has no ports.
	ip("route add default dev nodes")
	write(t, "/proc/sys/net/ipv4/ip_forward", "1")
}

func (c *cluster) startScheduler(t *testing.T) {
	require.NoError(t, c.Launch(c.ctx, "kube-scheduler", listens("tcp", "127.0.0.1:10259"), c.tool(t, "kube-scheduler"),
		"--kubeconfig="+c.kubeconfigOf(t, "system:kube-scheduler"), "--bind-address=127.0.0.1", "--leader-elect=false"))
}

// startProxy starts the one kube-proxy that the shared network namespace needs.
func (c *cluster) startProxy(t *testing.T) {
	require.NoError(t, c.Launch(c.ctx, "kube-proxy", listens("tcp", "127.0.0.1:10249"), c.tool(t, "kube-proxy"),
		"--kubeconfig="+c.kubeconfigOf(t, "system:kube-proxy"), "--hostname-override="+c.nodes[0].Name, "--proxy-mode=iptables",
		// With zeros it leaves the kernel's settings alone.
		"--conntrack-max-per-core=0", "--conntrack-tcp-timeout-established=0", "--conntrack-tcp-timeout-close-wait=0",
		"--oom-score-adj=0"))
}

func listens(network, address string) func(context.Context) error {
	return func(context.Context) error {
		connection, err := net.Dial(network, address)
		if err != nil {
			return err
		}
		return connection.Close()
	}
}

func (c *cluster) tool(t *testing.T, name string) string {
	return run(t, exec.Command(filepath.Join(c.Root, "hack", "tool.sh"), name))
}

func (c *cluster) kubeconfigOf(t *testing.T, user string, groups ...string) string {
	path, err := c.KubeconfigOf(user, groups...)
	require.NoError(t, err)
	return path
}

// clientAs returns a client of the given user, or the admin's if the name is empty.
func (c *cluster) clientAs(t *testing.T, user string) client.Client {
	scheme := runtime.NewScheme()
	require.NoError(t, errors.Join(clientgoscheme.AddToScheme(scheme), v1beta1.AddToScheme(scheme)))
	config := rest.CopyConfig(c.Config)
	config.Impersonate.UserName = user
	made, err := client.New(config, client.Options{Scheme: scheme})
	require.NoError(t, err)
	return made
}
