package integration

import (
	"fmt"
	"testing"

	"github.com/telark/apiserver/test/internal/sandbox"
)

// startHelmController returns Flux as it deploys a chart from Git. Drift detection is off, as it is by default.
func startHelmController(t *testing.T) tool {
	program := fromEnvironment(t, "FLUX_HELM_CONTROLLER")[0]
	helm, health := startFlux(t), sandbox.FreePort()
	runGuest(t, sandbox.Guest{Name: "helm-controller", Path: program, User: "system:serviceaccount:flux-system:helm-controller", Port: health, Args: []string{
		"--metrics-addr=0", "--health-addr=" + local(health), "--concurrent=8",
	}})
	helm.resource, helm.variants = "helmrelease", []string{"server-side", "client-side"}
	helm.manifest = func(name, url, folder, namespace, variant string) string {
		applying := "install: {serverSideApply: true}"
		if variant == "client-side" {
			applying = "install: {serverSideApply: false}, storageNamespace: " + namespace
		}
		return gitRepository(name, url) + fmt.Sprintf(`---
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: %[1]s, namespace: flux-system}, spec: {targetNamespace: %[3]s, interval: 10m, %[4]s,
 chart: {spec: {chart: ./%[2]s, reconcileStrategy: Revision, sourceRef: {kind: GitRepository, name: %[1]s}}}}}`, name, folder, namespace, applying)
	}
	helm.folder = func(manifests string) map[string]string {
		return map[string]string{"folder/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "folder/templates/app.yaml": manifests}
	}
	helm.reconcile = reconcileFlux("helmrelease")
	helm.state = `{.status.history[0].chartVersion} {.status.conditions[?(@.type=="Ready")].status}`
	helm.inSync = func(revision string) string { return revision[:12] + " True" }
	return helm
}
