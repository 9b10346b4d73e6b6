package handover

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/telark/apiserver/internal/inventory"
)

// A deployer is the manager that writes an object from a file or a chart. The zero deployer means none.
type deployer struct {
	manager
	// tool is known if the manager owns that tool's mark.
	tool *tool
}

// A tool puts a mark on each object. Whoever owns the mark is that tool, whatever the manager's name.
type tool struct {
	metadata, key string
	usualManager  string
}

var (
	helm          = &tool{"annotations", inventory.HelmReleaseAnnotation, "helm"}
	helmRelease   = &tool{"labels", "helm.toolkit.fluxcd.io/name", "helm-controller"}
	kustomization = &tool{"labels", "kustomize.toolkit.fluxcd.io/name", "kustomize-controller"}
	argoCD        = &tool{"annotations", "argocd.argoproj.io/tracking-id", "argocd-controller"}
	// A HelmRelease's objects have Helm's mark too, so it comes first.
	tools = []*tool{helmRelease, kustomization, argoCD, {"labels", "argocd.argoproj.io/instance", argoCD.usualManager}, helm}

	serverSideKubectl = applier("kubectl")
	clientSideKubectl = updater("kubectl-client-side-apply")
	// annotationKeeper owns the annotation of client-side apply once kubectl has moved to server-side apply.
	annotationKeeper = applier("kubectl-last-applied")
	lastApplied      = fieldpath.MakePathOrDie("metadata", "annotations", corev1.LastAppliedConfigAnnotation)
)

func (d deployer) exists() bool { return d.name != "" }

// deployer picks the owner of a tool's mark, or else an applier that has most of the object, or else the client-side
// applier. A controller that applies a few fields is none: given more, it would remove them.
func (o owners) deployer() deployer {
	for _, tool := range tools {
		mark := fieldpath.MakePathOrDie("metadata", tool.metadata, tool.key)
		if m := o.largest(func(m manager) bool { return o[m].Has(mark) && !m.byHand() }); m.name != "" {
			return deployer{m, tool}
		}
	}
	if m := o.largest(func(m manager) bool { return m != annotationKeeper }); m.applies() {
		return deployer{manager: m}
	}
	if o.of(annotationKeeper).Has(lastApplied) {
		return deployer{manager: serverSideKubectl}
	}
	return deployer{manager: o.clientSideApplier()}
}

func (o owners) clientSideApplier() manager {
	return o.largest(func(m manager) bool { return !m.applies() && o[m].Has(lastApplied) })
}

// succeeds reports whether the object has moved for good from an earlier deployer to this one.
// Someone who forced one apply over a tool's fields has not replaced that tool.
func (d deployer) succeeds(earlier deployer, current owners) bool {
	adopted := d.tool != nil && d.tool != earlier.tool
	migrated := d.applies() && !earlier.applies() && current[earlier.manager] == nil
	return earlier.exists() && d.manager != earlier.manager && (adopted || migrated)
}

// guessDeployer goes by the marks alone. It names an applier, since a client-side tool ignores who owns a field.
func guessDeployer(obj metav1.Object) deployer {
	metadata := map[string]map[string]string{"labels": obj.GetLabels(), "annotations": obj.GetAnnotations()}
	for _, tool := range tools {
		if metadata[tool.metadata][tool.key] != "" {
			return deployer{applier(tool.usualManager), tool}
		}
	}
	return deployer{manager: serverSideKubectl}
}
