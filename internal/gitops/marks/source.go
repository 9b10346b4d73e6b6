// Package marks knows how Helm, Argo CD and Flux mark the objects that they manage.
package marks

import (
	"cmp"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The values of an application's spec.managed.by.
const (
	ArgoCD   = "argocd"
	Flux     = "flux"
	Helm     = "helm"
	Manual   = "manual"
	Operator = "operator"
)

// The kinds of a Source.
const (
	Application   = "Application"
	Kustomization = "Kustomization"
	HelmRelease   = "HelmRelease"
	ResourceSet   = "ResourceSet"
)

// Source is the Kustomization, HelmRelease, ResourceSet or Argo CD Application that applies an object.
// The zero Source means none. The namespace is empty for an Application in Argo CD's own namespace.
type Source v1alpha1.ResourceRef

func (s Source) String() string {
	return s.Kind + " " + strings.TrimPrefix(s.Namespace+"/"+s.Name, "/")
}

// Tool returns ArgoCD or Flux. It returns "" for the zero Source.
func (s Source) Tool() string {
	switch s.Kind {
	case "":
		return ""
	case Application:
		return ArgoCD
	default:
		return Flux
	}
}

// fluxOwners has the prefix of the labels with which each kind marks its objects.
var fluxOwners = []struct{ kind, prefix string }{
	{HelmRelease, "helm.toolkit.fluxcd.io"},
	{Kustomization, "kustomize.toolkit.fluxcd.io"},
	{ResourceSet, "resourceset.fluxcd.controlplane.io"},
}

// unnamed stands for an Application that tracks its objects with a label of its own choice. No real one has this name.
const unnamed = "(unknown)"

// SourceOf reads the tracking labels and annotations that GitOps tools put on an object.
// A manifest has no managedFields, so for one, managers names the field managers that its object had.
func SourceOf(obj metav1.Object, managers ...string) Source {
	labels := obj.GetLabels()
	for _, owner := range fluxOwners {
		if name := labels[owner.prefix+"/name"]; name != "" {
			return Source{Kind: owner.kind, Namespace: labels[owner.prefix+"/namespace"], Name: name}
		}
	}
	tracked, _, _ := strings.Cut(obj.GetAnnotations()["argocd.argoproj.io/tracking-id"], ":")
	tracked = cmp.Or(tracked, labels["argocd.argoproj.io/instance"])
	// Most charts set Argo CD's default tracking label too, so it counts only on an object that Argo CD wrote.
	if tracked == "" && overlap(append(managersOf(obj), managers...), ArgoCDManagers) {
		tracked = cmp.Or(labels["app.kubernetes.io/instance"], unnamed)
	}
	if namespace, name, _ := strings.Cut(tracked, "_"); name != "" {
		return Source{Kind: Application, Namespace: namespace, Name: name}
	}
	if tracked != "" {
		return Source{Kind: Application, Name: tracked}
	}
	return Source{}
}

// ChartLabel holds a chart's name and version.
const ChartLabel = "helm.sh/chart"

var chartAndVersion = regexp.MustCompile(`^(.+?)-(v?\d+\.\d+.*)$`)

// Manager says which tool deploys an object.
// If Flux or Argo CD renders a Helm chart, it returns that tool and not Helm.
func Manager(obj metav1.Object) v1alpha1.Managed {
	managed := v1alpha1.Managed{By: Manual, Chart: obj.GetLabels()[ChartLabel]}
	if parts := chartAndVersion.FindStringSubmatch(managed.Chart); parts != nil {
		// A label cannot contain the + of a version's build metadata, so charts write _ instead.
		managed.Chart, managed.Version = parts[1], strings.ReplaceAll(parts[2], "_", "+")
	}
	if obj.GetLabels()["app.kubernetes.io/managed-by"] == "Helm" || obj.GetAnnotations()["meta.helm.sh/release-name"] != "" {
		managed.By = Helm
	}
	managed.By = cmp.Or(SourceOf(obj).Tool(), managed.By)
	return managed
}
