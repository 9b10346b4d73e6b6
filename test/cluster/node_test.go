//go:build cluster

package cluster

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A node is a kubelet with a containerd of its own.
type node struct{ Name, Address, PodRange string }

func (n node) Socket() string { return "/run/" + n.Name + "/containerd.sock" }

func (n node) ctr(t *testing.T, args ...string) {
	t.Helper()
	run(t, exec.Command("ctr", append([]string{"--address", n.Socket(), "--namespace", "k8s.io"}, args...)...))
}

func (c *cluster) startNode(t *testing.T, n node, imageArchives []string) {
	settings := struct {
		node
		Plugins, PodLogs string
	}{n, c.tool(t, "cni-plugins"), filepath.Join(c.Dir, "logs", n.Name+"-pods")}
	configure := func(file string) string {
		var content strings.Builder
		require.NoError(t, template.Must(template.ParseFiles("testdata/"+filepath.Base(file))).Execute(&content, settings))
		path := filepath.Join("/run", n.Name, file)
		write(t, path, content.String())
		return path
	}

	configure("cni/pods.conflist")
	require.NoError(t, c.Launch(c.ctx, n.Name+"-containerd", listens("unix", n.Socket()), c.tool(t, "containerd"),
		"--config="+configure("containerd.toml")))
	for _, archive := range imageArchives {
		n.ctr(t, "images", "import", archive)
	}

	registered := func(ctx context.Context) error {
		return c.admin.Get(ctx, client.ObjectKey{Name: n.Name}, &corev1.Node{})
	}
	require.NoError(t, c.Launch(c.ctx, n.Name+"-kubelet", registered, c.tool(t, "kubelet"),
		"--config="+configure("kubelet.yaml"), "--kubeconfig="+c.kubeconfigOf(t, "system:node:"+n.Name, "system:nodes"),
		"--hostname-override="+n.Name, "--node-ip="+n.Address,
		"--root-dir=/var/lib/"+n.Name+"/kubelet", "--cert-dir=/var/lib/"+n.Name+"/pki"))
}

// awaitsSchedulable waits until a node has lost the taint that it has until it is ready.
func (c *cluster) awaitsSchedulable(t *testing.T, n node) {
	eventually(t, func(collect *assert.CollectT) {
		var registered corev1.Node
		require.NoError(collect, c.admin.Get(c.ctx, client.ObjectKey{Name: n.Name}, &registered))
		assert.Empty(collect, registered.Spec.Taints, "%v", registered.Status.Conditions)
	})
}
