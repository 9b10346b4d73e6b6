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
)

// Source is the Kustomization, HelmRelease or Argo CD Application that applies an object. The zero Source means none.
// The namespace is empty for an Application in Argo CD's own namespace.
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

// SourceOf reads the tracking labels and annotations that GitOps tools put on an object.
func SourceOf(obj metav1.Object) Source {
	labels := obj.GetLabels()
	if name := labels["helm.toolkit.fluxcd.io/name"]; name != "" {
		return Source{Kind: HelmRelease, Namespace: labels["helm.toolkit.fluxcd.io/namespace"], Name: name}
	}
	if name := labels["kustomize.toolkit.fluxcd.io/name"]; name != "" {
		return Source{Kind: Kustomization, Namespace: labels["kustomize.toolkit.fluxcd.io/namespace"], Name: name}
	}
	tracked, _, _ := strings.Cut(obj.GetAnnotations()["argocd.argoproj.io/tracking-id"], ":")
	tracked = cmp.Or(tracked, labels["argocd.argoproj.io/instance"])
	if namespace, name, ok := strings.Cut(tracked, "_"); ok {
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
