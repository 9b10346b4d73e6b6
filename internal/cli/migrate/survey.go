// Package migrate takes over from an install of upstream Telark, whose CRDs have the same names as this one's.
// It keeps no state: each run looks at the cluster, and does what is left.
package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/telark/apiserver/internal/freeze/probe"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ErrNoUpstream means that there is nothing to take over.
var ErrNoUpstream = errors.New("there is no install of upstream Telark")

// An object is untyped, because it may have fields that only upstream knows, and the backup must keep them.
type object = unstructured.Unstructured

// Migration is what one run has found, and will do.
type Migration struct {
	// Installed is true if this Telark is installed already.
	Installed bool
	Carried   []Count
	Plans     []Plan
	Renames   []Rename
	// Losses says what does not carry over.
	Losses []string
	// Obstacles says what someone must put right before anything is changed.
	Obstacles []string
	Changes   []Change
	// Policies are upstream's Kyverno policies for its plans.
	Policies []Policy

	cluster   dynamic.Interface
	prober    *probe.Prober
	namespace string
	now       time.Time
	// guarded has the namespaces that require approval with the chart's default values.
	guarded []string
	// read has everything that the survey has read of upstream, for the backup.
	read []object
}

// Count is how many objects of a resource carry over.
type Count struct {
	Resource string
	Objects  int
}

// A Change prepares the cluster for this Telark. It is safe to repeat.
type Change struct {
	What string
	Make func(context.Context) error
}

// Survey reads the cluster, and changes nothing.
func Survey(ctx context.Context, config *rest.Config, namespace string, now time.Time) (*Migration, error) {
	transport, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	cluster, clusterErr := dynamic.NewForConfigAndClient(config, transport)
	prober, proberErr := probe.New(config, transport, "")
	if err := errors.Join(clusterErr, proberErr); err != nil {
		return nil, err
	}
	m := &Migration{cluster: cluster, prober: prober, namespace: namespace, now: now}
	// In the order of the changes. Upstream must not write once its guard is gone, and nobody else can before that.
	for _, look := range []func(context.Context) error{m.findPrograms, m.findGuards, m.findPolicies, m.findObjects} {
		if err := look(ctx); err != nil {
			return nil, err
		}
	}
	if len(m.Carried) == 0 {
		return nil, fmt.Errorf("%w: the namespace %q has no object of telark.io/v1alpha1", ErrNoUpstream, namespace)
	}
	return m, nil
}

// list returns nothing for a resource that the cluster does not serve.
func (m *Migration) list(ctx context.Context, resource schema.GroupVersionResource, namespace, selector string) (all []object, _ error) {
	for options := (metav1.ListOptions{LabelSelector: selector, Limit: 100}); ; {
		page, err := m.cluster.Resource(resource).Namespace(namespace).List(ctx, options)
		if apierrors.IsNotFound(err) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		if all, options.Continue = append(all, page.Items...), page.GetContinue(); options.Continue == "" {
			return all, nil
		}
	}
}

func (m *Migration) stored(plural string) dynamic.ResourceInterface {
	return m.cluster.Resource(v1alpha1.GroupVersion.WithResource(plural)).Namespace(m.namespace)
}

// deletion deletes an object only if it is the one in the backup.
func (m *Migration) deletion(resource schema.GroupVersionResource, obj object) func(context.Context) error {
	return func(ctx context.Context) error {
		err := m.cluster.Resource(resource).Namespace(obj.GetNamespace()).Delete(ctx, obj.GetName(), *metav1.NewPreconditionDeleteOptions(string(obj.GetUID())))
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	}
}

// Backup writes all that the migration may change or delete, as a List that kubectl can apply.
func (m *Migration) Backup(out io.Writer) error {
	list := unstructured.UnstructuredList{Object: map[string]any{"apiVersion": "v1", "kind": "List"}}
	for _, obj := range m.read {
		saved := obj.DeepCopy()
		saved.SetUID("")
		saved.SetResourceVersion("")
		saved.SetManagedFields(nil)
		list.Items = append(list.Items, *saved)
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "    ")
	return encoder.Encode(&list)
}
