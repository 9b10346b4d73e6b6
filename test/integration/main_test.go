// Package integration tests Telark on the sandbox. The tests share one control plane and each
// works in namespaces of its own; those that disturb it do not call t.Parallel, and so run alone.
package integration

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/telark/apiserver/internal/freeze/kyverno"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/test/internal/sandbox"
)

const home = sandbox.Namespace

// The people of testdata/people.yaml.
const (
	author      = "alice" // Also an approver, so that only four-eyes stops her.
	approver    = "bob"
	otherAuthor = "carol" // Also an approver.
	robot       = "flux"
	controllers = "system:serviceaccount:telark:telark-controllers"
)

var (
	box    *sandbox.Sandbox
	admin  client.WithWatch
	scheme = runtime.NewScheme()
)

// underKyverno makes a real Kyverno the sandbox's engine. make test-kyverno sets it.
var underKyverno = os.Getenv("TELARK_ENGINE") == "kyverno"

const kyvernoValues = "enforcement: {engine: kyverno}\n"

func TestMain(m *testing.M) {
	if flag.Parse(); flag.Lookup("test.list").Value.String() != "" { // Listing the tests needs no sandbox.
		os.Exit(m.Run())
	}
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	log.SetLogger(logr.Discard())
	rest.SetDefaultWarningHandler(rest.NoWarnings{})
	dir, err := os.MkdirTemp("", "telark-test-")
	if err != nil {
		return 0, err
	}
	var progress strings.Builder
	options := sandbox.Options{Dir: dir, Values: "testdata/values.yaml", Release: os.Getenv("TELARK_RELEASE"), Progress: &progress}
	options.WithoutTypeChecks = options.Release == "" // The upgrade test, the demo and the tutorial keep them.
	if options.Release != "" {
		options.Values = "testdata/release-values.yaml"
	}
	if underKyverno {
		options.Values = filepath.Join(dir, "values.yaml")
		values, err := os.ReadFile("testdata/values.yaml")
		if err := errors.Join(err, os.WriteFile(options.Values, append(values, kyvernoValues...), 0o600)); err != nil {
			return 0, err
		}
	}
	if box, err = sandbox.Start(context.Background(), options); err != nil {
		return 0, fmt.Errorf("%s%w", &progress, err)
	}
	defer func() {
		if box.Close(); code == 0 && err == nil {
			err = os.RemoveAll(dir)
		} else {
			fmt.Fprintln(os.Stderr, "The sandbox's logs are in", dir)
		}
	}()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), v1beta1.AddToScheme(scheme), kyverno.AddToScheme(scheme)); err != nil {
		return 0, err
	}
	if admin, err = client.NewWithWatch(box.Config, client.Options{Scheme: scheme}); err != nil {
		return 0, err
	}
	if out, err := box.Command(context.Background(), "kubectl", "apply", "-f", "testdata/people.yaml", "-f", "testdata/crds.yaml").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s%w", out, err)
	}
	if underKyverno {
		if err := box.StartKyverno(context.Background()); err != nil {
			return 0, err
		}
	}
	return m.Run(), nil
}
