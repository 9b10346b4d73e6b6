package integration

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/platform/testneeds"
)

// shell runs kubectl as one user in one namespace.
type shell struct {
	t     *testing.T
	flags []string
	stdin string
}

func kubectl(t *testing.T, namespace string) shell {
	return shell{t: t, flags: []string{"--namespace", namespace}}
}

func (s shell) with(flags ...string) shell {
	s.flags = append(flags, s.flags...)
	return s
}

func (s shell) as(user string) shell { return s.with("--as", user) }

// asPrivileged impersonates a user with all rights, so that only admission can refuse them.
func (s shell) asPrivileged(user string) shell {
	return s.with("--as", user, "--as-group", "system:masters")
}

func (s shell) reading(stdin string) shell {
	if s.stdin = stdin; strings.HasPrefix(stdin, "{apiVersion") {
		s.stdin = "---\n" + stdin // Or kubectl takes YAML in flow style for JSON.
	}
	return s
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

// try splits the command at spaces outside single quotes, and returns all of kubectl's output.
func (s shell) try(command string) (string, error) {
	args := s.flags
	for _, w := range word.FindAllString(command, -1) {
		args = append(args[:len(args):len(args)], strings.Trim(w, "'"))
	}
	// Not the test's context, which has ended by the time that cleanups run.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	cmd := box.Command(ctx, "kubectl", args...)
	cmd.Stdin = strings.NewReader(s.stdin)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (s shell) do(command string) string {
	s.t.Helper()
	out, err := s.try(command)
	require.NoError(s.t, err, "kubectl %s\n%s", command, out)
	return out
}

// refused requires that the command fails, and that its output has all the given texts.
func (s shell) refused(command, saying string, more ...string) string {
	s.t.Helper()
	out, err := s.try(command)
	require.Error(s.t, err, "kubectl %s\n%s", command, out)
	for _, text := range append(more, saying) {
		require.NotEmpty(s.t, text)
		assert.Contains(s.t, out, text)
	}
	return out
}

// apply spares kubectl the OpenAPI documents, which take most of its time, unless it needs Telark's.
func (s shell) apply(manifests string) string {
	s.t.Helper()
	if strings.Contains(manifests, "telark.io/v1") {
		return s.reading(manifests).do("apply -f -")
	}
	return s.reading(manifests).do("apply --validate=false --openapi-patch=false -f -")
}

// awaits waits until the command's output has the text.
func (s shell) awaits(command, text string) {
	s.t.Helper()
	require.EventuallyWithT(s.t, func(c *assert.CollectT) {
		out, _ := s.try(command)
		assert.Contains(c, out, text)
	}, patience, 400*time.Millisecond) // Each try starts a process.
}

const patience = 75 * time.Second

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, 150*time.Millisecond)
}

func unique(prefix string) string { return prefix + "-" + rand.String(6) }

// newNamespace returns a namespace that is ready for pods.
func newNamespace(t *testing.T) string {
	t.Helper()
	name := unique("ns")
	createNamespace(t, name)
	return name
}

func createNamespace(t *testing.T, name string) {
	t.Helper()
	require.NoError(t, admin.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
	eventually(t, func(c *assert.CollectT) {
		assert.NoError(c, admin.Get(t.Context(), client.ObjectKey{Namespace: name, Name: "default"}, &corev1.ServiceAccount{}))
	})
}

func configAs(user string, groups ...string) *rest.Config {
	config := rest.CopyConfig(box.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: groups}
	return config
}

func clientAs(t *testing.T, user string, groups ...string) client.Client {
	t.Helper()
	c, err := client.New(configAs(user, groups...), client.Options{Scheme: scheme, Mapper: admin.RESTMapper()})
	require.NoError(t, err)
	return c
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// sharedData returns the path of third-party manifests, which are not part of this repository.
func sharedData(t *testing.T, name string) string {
	t.Helper()
	return testneeds.Shared(t, box.Root, "data/"+name)
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}

// setReady is the command with which a test plays the kubelet.
func setReady(pod, status string) string {
	return `patch pod ` + pod + ` --subresource=status -p '{"status":{"conditions":[{"type":"Ready","status":"` + status + `"}]}}'`
}

func tempFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yaml")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
