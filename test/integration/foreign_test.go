package integration

import (
	"strings"
	"sync"
	"testing"
)

// installCRD stands in for another product's API, with its names and no schema.
func installCRD(t *testing.T, group, version, kind, plural string) {
	t.Helper()
	name, telark := plural+"."+group, kubectl(t, home)
	telark.apply(strings.NewReplacer("NAME", name, "GROUP", group, "VERSION", version, "KIND", kind, "PLURAL", plural).Replace(
		`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
		  metadata: {name: NAME, annotations: {api-approved.kubernetes.io: unapproved}},
		  spec: {group: GROUP, scope: Namespaced, names: {plural: PLURAL, kind: KIND}, versions: [
		    {name: VERSION, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`))
	telark.awaits("get --raw /apis/"+group+"/"+version, plural)
	telark.awaits("api-resources --api-group="+group, plural)
}

// The users that the chart expects the GitOps tools to be.
const (
	argoCD = "system:serviceaccount:argocd:argocd-application-controller"
	fluxCD = "system:serviceaccount:flux-system:kustomize-controller"
)

var gitOpsCRDs sync.Once

func installGitOpsCRDs(t *testing.T) {
	t.Helper()
	gitOpsCRDs.Do(func() {
		installCRD(t, "argoproj.io", "v1alpha1", "Application", "applications")
		installCRD(t, "kustomize.toolkit.fluxcd.io", "v1", "Kustomization", "kustomizations")
		installCRD(t, "helm.toolkit.fluxcd.io", "v2", "HelmRelease", "helmreleases")
	})
}
