package policy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func annotated(annotations string) string { return "metadata: {annotations: {" + annotations + "}}" }

func ownedByKind(apiVersion, kind string) string {
	return fmt.Sprintf("metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: web}]}", apiVersion, kind)
}

func TestBlockAllRefusesWhatTheThreeTemplatesDo(t *testing.T) {
	for _, policies := range [][]*Compiled{fullFreeze(t), policiesOf(t, planOf(v1alpha1.BlockAll))} {
		assertRefused(t, policies, requests{
			"a create":                create("ConfigMap", ""),
			"an update":               edit("Database"),
			"a delete":                remove("Database", ""),
			"an owner by /status":     update("Deployment/status", "", ownedBy("ConfigMap", "gone")),
			"a label by /status":      update("Pod/status", "", withLabels("a: b")),
			"an unknown subresource":  edit("Database/promote"),
			"a binding by a person":   create("Pod/binding", annotated("a: b")),
			"the namespace's label":   update("Namespace", "", withLabels("pod-security.kubernetes.io/enforce: restricted")).named("shop"),
			"the same by /finalize":   update("Namespace/finalize", "", withLabels("a: b")).named("shop"),
			"the namespace":           removeNamespace("shop"),
			"a namespaced kind's CRD": remove("CustomResourceDefinition", "spec: {scope: Namespaced, names: {kind: Database}}").in(""),
			"a bound volume":          remove("PersistentVolume", "spec: {claimRef: {namespace: shop}}, status: {phase: Bound}").in(""),
		})
		assertAllowed(t, policies, requests{
			"no change":                   update("Database", "spec: {a: 1}", "spec: {a: 1}"),
			"unsticking a namespace":      update("Namespace/finalize", "spec: {finalizers: [kubernetes]}", "spec: {}").named("shop"),
			"another namespace":           update("Namespace", "", withLabels("a: b")).in("lab").named("lab"),
			"a cluster-scoped kind's CRD": remove("CustomResourceDefinition", "spec: {scope: Cluster, names: {kind: Issuer}}").in(""),
			"another namespace's volume":  remove("PersistentVolume", "spec: {claimRef: {namespace: lab}}, status: {phase: Bound}").in(""),
			"a released volume":           remove("PersistentVolume", "spec: {claimRef: {namespace: shop}}, status: {phase: Released}").in(""),
		})
	}
}

func TestAnExcludedKindsCRDMayBeDeleted(t *testing.T) {
	plan := planOf(v1alpha1.BlockDelete)
	plan.Spec.Scope.Exclusions = &v1alpha1.ScopeExclusions{Kinds: []string{"Database"}}
	crd := func(kind string) request {
		return remove("CustomResourceDefinition", "spec: {scope: Namespaced, names: {kind: "+kind+"}}").in("")
	}
	assertAllowed(t, policiesOf(t, plan), requests{"excluded": crd("Database")})
	assertRefused(t, policiesOf(t, plan), requests{"another": crd("Queue")})

	forApplication := policiesOf(t, planOf(v1alpha1.BlockDelete).forApplication("db", "shop/Database/db"))
	assertRefused(t, forApplication, requests{"a member's": crd("Database")})
	assertAllowed(t, forApplication, requests{"no member's": crd("Queue")})
}

func TestNoExemptControllerBringsInAForbiddenImage(t *testing.T) {
	const bad, rollback = "containers: [{name: a, image: web}]", "deprecated.deployment.rollback.to: '1'"
	policies := policiesOf(t, planOf(v1alpha1.BlockImageTags).withParams(v1alpha1.PolicyParams{Tags: []string{"latest"}}))
	assertRefused(t, policies, requests{
		"the rollback annotation": update("Deployment", "", annotated(rollback)),
		"the same by /status":     update("Deployment/status", "", annotated(rollback)),
		"another workloadRef":     update("Rollout", "spec: {workloadRef: {name: a}}", "spec: {workloadRef: {name: b}}"),
		"an Experiment":           create("Experiment", "spec: {templates: [{}, {template: {spec: {"+bad+"}}}]}"),
		"a ScaledJob":             create("ScaledJob", "spec: {jobTargetRef: {template: {spec: {"+bad+"}}}}"),
		"a database cluster":      update("Cluster", "spec: {imageName: 'pg:1'}", "spec: {imageName: pg}"),
		"an image volume":         updatePod("Deployment", "", "volumes: [{name: v, image: {reference: 'model:latest'}}]"),
	})
	assertAllowed(t, policies, requests{
		"another annotation":     update("Deployment", "", annotated("a: b")),
		"a cluster's good image": update("Cluster", "spec: {}", "spec: {imageName: 'pg:2'}"),
	})
}

func TestAGlobMatchesAnImageHoweverEitherIsWritten(t *testing.T) {
	for glob, images := range map[string]map[string]bool{
		"docker.io/*":                 {"nginx": true, "acme/web:1": true, "index.docker.io/library/nginx": true, "quay.io/nginx": false, "localhost/nginx": false},
		"docker.io/library/nginx:1.*": {"nginx:1.2": true, "library/nginx:1.2": true, "docker.io/nginx:1.2": true, "acme/nginx:1.2": false, "nginx:2": false},
		"nginx":                       {"docker.io/library/nginx:latest": true, "nginx@sha256:a": true, "nginx:1": false},
		"*:latest":                    {"web": true, "host:5000/web": true, "host:5000/web:1": false},
		"example.com/web:v1":          {"EXAMPLE.com/web:v1": true, "example.com:443/web:v1": true, "example.com/web:v1@sha256:a": true, "example.com:444/web:v1": false},
		"example.com:443/*":           {"example.com:443/web": true},
		"*":                           {"web": true},
	} {
		policies := policiesOf(t, planOf(v1alpha1.BlockImageTypes).withParams(v1alpha1.PolicyParams{ImagePatterns: []string{glob}}))
		for image, want := range images {
			assert.Equal(t, want, strings.HasPrefix(refusalOf(t, policies, create("Pod", withPod("Pod", running("containers", image)))), "Telark"), "%s %s", glob, image)
		}
		assertAllowed(t, policies, requests{"no new image": updatePod("Deployment", running("containers", "web")+", "+running("initContainers", "x"), running("containers", "web"))})
	}
}

func TestNoExemptOperatorScalesOnRequest(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockReplicaScaling))
	assertRefused(t, policies, requests{
		"pausing KEDA":           update("ScaledObject", "", annotated("autoscaling.keda.sh/paused-replicas: '0'")),
		"restoring the original": remove("ScaledObject", "spec: {advanced: {restoreToOriginalReplicaCount: true}}"),
		"a Rollout":              edit("Rollout"),
		"any kind's /scale":      edit("Database/scale"),
		"a database's instances": update("Cluster", "spec: {instances: 3}", "spec: {instances: 1}"),
		"its hibernation":        update("Cluster", "", annotated("cnpg.io/hibernation: 'on'")),
	})
	assertAllowed(t, policies, requests{"a note": update("ScaledObject", "", annotated("a: b")), "a plain removal": remove("ScaledObject", "spec: {}")})
}

func TestNoExemptOperatorRewritesASecretOnRequest(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockConfigSecretResourceChanges))
	assertRefused(t, policies, requests{"an ExternalSecret": edit("ExternalSecret"), "a Certificate": create("Certificate", "")})
	assertAllowed(t, policies, requests{"a renewal": edit("Secret").by(certs), "the namespace's label": update("Namespace", "", withLabels("a: b")).named("shop")})
}

func TestNoClaimIsLostAtSecondHand(t *testing.T) {
	const statefulSets = "system:serviceaccount:kube-system:statefulset-controller"
	scaling := func(whenScaled string, replicas int) string {
		return fmt.Sprintf("spec: {replicas: %d, persistentVolumeClaimRetentionPolicy: {whenScaled: %s}}", replicas, whenScaled)
	}
	for _, id := range []v1alpha1.TemplateID{v1alpha1.BlockStorageChanges, v1alpha1.BlockDelete} {
		policies := policiesOf(t, planOf(id))
		assertRefused(t, policies, requests{
			"deleting the StatefulSet":     remove("StatefulSet", "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}"),
			"scaling it down":              update("StatefulSet", scaling("Delete", 2), scaling("Delete", 1)),
			"handing the claim to its pod": update("PersistentVolumeClaim", "", ownedByKind("v1", "Pod")).by(statefulSets),
			"collecting it":                remove("PersistentVolumeClaim", ownedByKind("example.com/v1", "Database")).by(collector),
			"an owner for the namespace":   update("Namespace/status", "", ownedByKind("v1", "Node")).named("shop"),
		})
		assertAllowed(t, policies, requests{
			"scaling up":               update("StatefulSet", scaling("Delete", 1), scaling("Delete", 2)),
			"scaling down, retaining":  update("StatefulSet", scaling("Retain", 2), scaling("Retain", 1)),
			"a pod's ephemeral volume": remove("PersistentVolumeClaim", ownedByKind("v1", "Pod")).by(collector),
			"a finished Job's pod":     remove("Pod", ownedByKind("batch/v1", "Job")).by(collector),
			"a dead leader's lock":     remove("ConfigMap", ownedByKind("v1", "Pod")).by(collector),
		})
	}
	assertRefused(t, policiesOf(t, planOf(v1alpha1.BlockConfigSecretResourceChanges)), requests{
		"a pod's data":     remove("Secret", ownedByKind("v1", "Pod")+", data: {a: b}").by(collector),
		"an owner's child": remove("ConfigMap", ownedByKind("apps/v1", "StatefulSet")).by(collector),
	})
}

func TestNoHookRunsForAReleaseThatWillBeRefused(t *testing.T) {
	assertRefused(t, policiesOf(t, planOf(v1alpha1.BlockUpdate)), requests{
		"Helm's":               create("Job", annotated("helm.sh/hook: pre-upgrade")),
		"Argo CD's":            create("Job", annotated("argocd.argoproj.io/hook: PreSync")),
		"deleting the old one": remove("Secret", annotated("helm.sh/hook: pre-upgrade")),
	})
	assertAllowed(t, policiesOf(t, planOf(v1alpha1.BlockUpdate)), requests{"a test": create("Pod", annotated("helm.sh/hook: test")), "a Job": create("Job", "")})

	record := func(status string) string { return "type: helm.sh/release.v1, " + withLabels("status: "+status) }
	assertRefused(t, policiesOf(t, planOf(v1alpha1.BlockDelete)), requests{
		"before an uninstall": create("Job", annotated("helm.sh/hook: 'pre-install,pre-delete'")),
		"its mark":            update("Secret", record("deployed"), record("uninstalling")).named("sh.helm.release.v1.web.v1"),
	})
	assertAllowed(t, policiesOf(t, planOf(v1alpha1.BlockDelete)), requests{"before an upgrade": create("Job", annotated("helm.sh/hook: pre-upgrade"))})
}

func TestAPlanForAnApplicationCoversTheRestOfItsHelmRelease(t *testing.T) {
	of := func(release, labels string) string {
		return "metadata: {annotations: {meta.helm.sh/release-name: " + release + "}, labels: {" + labels + "}}"
	}
	uninstalls := func(release string) request {
		record := "type: helm.sh/release.v1, " + withLabels("name: "+release+", status: uninstalling")
		return update("Secret", "", record).named("sh.helm.release.v1." + release + ".v1")
	}
	for _, id := range []v1alpha1.TemplateID{v1alpha1.BlockAll, v1alpha1.BlockCreate, v1alpha1.BlockUpdate, v1alpha1.BlockStorageChanges} {
		policies := policiesOf(t, planOf(id).forApplication("pay", "shop/Release/pay"))
		assertRefused(t, policies, requests{string(id): uninstalls("pay")})
		assertAllowed(t, policies, requests{string(id): uninstalls("cart")})
	}
	policies := policiesOf(t, planOf(v1alpha1.BlockAll).forApplication("pay", "shop/Release/pay"))
	assertRefused(t, policies, requests{"a Role": remove("Role", of("pay", "")), "a custom resource": create("Database", of("pay", ""))})
	assertAllowed(t, policies, requests{
		"another release":              remove("Role", of("cart", "")),
		"another application's object": remove("Role", of("pay", "app: cart")),
		"another workload":             remove("Deployment", of("pay", "")),
	})
}

func TestOtherOrdinalsAreOtherClaims(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockStorageChanges))
	const claims = "volumeClaimTemplates: [{}]"
	assertRefused(t, policies, requests{"with claims": update("StatefulSet", "spec: {"+claims+"}", "spec: {ordinals: {start: 5}, "+claims+"}")})
	assertAllowed(t, policies, requests{"without": update("StatefulSet", "spec: {}", "spec: {ordinals: {start: 5}}")})
}

func TestAWorkloadKeepsItsLeaderLocks(t *testing.T) {
	const workload = "system:serviceaccount:shop:db"
	held, renewed := annotated("renewTime: '1'"), annotated("renewTime: '2', optime: '7'")
	relabel := update("Pod", "", withLabels("role: primary")).by(workload)
	relabel.user.Extra = map[string][]string{"authentication.kubernetes.io/pod-name": {"web"}}
	policies := policiesOf(t, planOf(v1alpha1.BlockAll))
	assertAllowed(t, policies, requests{
		"client-go's":    update("ConfigMap", "", annotated("control-plane.alpha.kubernetes.io/leader: x")).by(workload),
		"Patroni's":      update("ConfigMap", held, renewed).by(workload),
		"a failover":     update("Endpoints", held, renewed+", subsets: [{addresses: [{ip: 192.0.2.1}]}]").by(workload),
		"a new lock":     create("ConfigMap", held).by(workload),
		"its pod's role": relabel,
	})
	assertRefused(t, policies, requests{
		"a person":            update("ConfigMap", held, renewed),
		"another namespace's": update("ConfigMap", held, renewed).by("system:serviceaccount:shop-2:db"),
		"data":                update("ConfigMap", held, renewed+", data: {a: b}").by(workload),
		"a new lock's data":   create("ConfigMap", held+", data: {a: b}").by(workload),
		"another annotation":  update("ConfigMap", "", annotated("a: b")).by(workload),
		"plain Endpoints":     update("Endpoints", "", "subsets: [{}]").by(workload),
		"another kind":        update("Secret", held, renewed).by(workload),
		"another pod":         relabel.named("other"),
	})
}
