package policy

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func fullFreeze(t *testing.T) []*Compiled {
	plan := planOf(v1alpha1.BlockCreate)
	plan.Spec.Policies = append(plan.Spec.Policies, v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockUpdate}, v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockDelete})
	return policiesOf(t, plan)
}

func TestKubernetesOwnControllersAreKnownByName(t *testing.T) {
	policies := fullFreeze(t)
	for name, own := range map[string]bool{
		"system:kube-controller-manager":                              true,
		"system:kube-scheduler":                                       true,
		"system:serviceaccount:kube-system:replicaset-controller":     true,
		"system:serviceaccount:kube-system:generic-garbage-collector": true,
		"system:serviceaccount:kube-system:argocd-manager":            false,
		"system:serviceaccount:shop:replicaset-controller":            false,
		"replicaset-controller":                                       false,
	} {
		assert.Equal(t, own, IsKubernetes(name), name)
		assert.Equal(t, own, refusalOf(t, policies, create("Pod", "").by(name)) == "", name)
	}
}

func TestTheClusterKeepsRunningUnderAFullFreeze(t *testing.T) {
	policies := fullFreeze(t)
	assertAllowed(t, policies, requests{
		"a kubelet":            remove("Pod", "").by("system:node:a", "system:nodes"),
		"Telark's controllers": edit("Deployment").by("system:serviceaccount:telark:telark-controllers"),
		"a status":             update("Deployment/status", "status: {replicas: 1}", "status: {replicas: 2}"),
		"Multus":               update("Pod/status", "", "metadata: {annotations: {network-status: up}}").by("system:multus:a", "system:multus"),
		"an Event":             create("Event", ""),
		"a Lease":              edit("Lease"),
		"an eviction":          create("Pod/eviction", ""),
		"a pod's binding":      create("Pod/binding", "").by("system:serviceaccount:volcano:scheduler"),
		"a Binding":            create("Binding", "").by("system:serviceaccount:volcano:scheduler"),
		"a token":              create("ServiceAccount/token", ""),
		"an access review":     create("LocalSubjectAccessReview", ""),
		"a ClusterRole":        create("ClusterRole", "").in(""),
	})
	assertRefused(t, policies, requests{
		"a cluster admin":       edit("Deployment").by("root", "system:masters"),
		"a finalizer by Multus": update("Pod/status", "", "metadata: {finalizers: [example.com/stay]}").by("system:multus:a", "system:multus"),
	})
}

func TestOnlyArgoCDsDryRunsPass(t *testing.T) {
	assertAllowed(t, fullFreeze(t), requests{
		"its dry-run":                    edit("Deployment").by(argoCD).dry(),
		"its dry-run as another account": edit("Deployment").by(impersonated).managedAs("argocd-controller").dry(),
	})
	assertRefused(t, fullFreeze(t), requests{
		"its write":                    edit("Deployment").by(argoCD),
		"its write as another account": edit("Deployment").by(impersonated).managedAs("argocd-controller"),
		"a person's dry-run":           edit("Deployment").managedAs("kubectl").dry(),
	})
}

func TestOnlyHelmsReleaseSecretsPass(t *testing.T) {
	const release, ofHelm = "sh.helm.release.v1.web.v2", "type: helm.sh/release.v1"
	assertAllowed(t, fullFreeze(t), requests{
		"a new release":  create("Secret", ofHelm).named(release),
		"its new status": update("Secret", ofHelm, ofHelm+", data: {release: a}").named(release),
		"an old release": remove("Secret", ofHelm).named(release),
		"in a ConfigMap": update("ConfigMap", withLabels("owner: helm"), withLabels("owner: helm, status: failed")).named(release),
	})
	assertRefused(t, fullFreeze(t), requests{
		"only the name": create("Secret", "type: Opaque").named(release),
		"only the type": create("Secret", ofHelm),
		"another kind":  create("Database", ofHelm).named(release),
	})
}

func TestAnOperatorWritesOnlyTheResourcesListedForIt(t *testing.T) {
	scaledWith := func(metadata string) request {
		return update("Deployment", "spec: {replicas: 1}", "spec: {replicas: 2}, metadata: {"+metadata+"}").by(narrow)
	}
	assertAllowed(t, fullFreeze(t), requests{
		"a listed resource":    create("Secret", "").by(certs),
		"a listed group":       edit("Certificate").by(certs),
		"a listed subresource": edit("StatefulSet/scale").by(keda),
		"a listed name":        edit("ConfigMap").named("root-cert").by(narrow),
		"only metadata":        update("Pod", "spec: {}", "spec: {}, "+withLabels("role: primary")).by(narrow),
		"only replicas":        edit("Deployment").by(narrow),
		"replicas, stamped":    scaledWith("annotations: {telark.io/last-modified-by: narrow}"),
	})
	assertRefused(t, fullFreeze(t), requests{
		"another resource":             create("ConfigMap", "").by(certs),
		"another name":                 edit("ConfigMap").by(narrow),
		"more than metadata":           edit("Pod").by(narrow),
		"a new pod":                    create("Pod", "").by(narrow),
		"more than replicas":           updatePod("Deployment", "", "hostNetwork: true").by(narrow),
		"replicas and a label":         scaledWith("labels: {app: other}"),
		"replicas and an annotation":   scaledWith("annotations: {note: x}"),
		"replicas and an owner":        scaledWith("ownerReferences: [{kind: ConfigMap, name: doomed}]"),
		"replicas and a finalizer":     scaledWith("finalizers: [example.com/stay]"),
		"another group":                edit("Database").by(certs),
		"another operator's resource":  create("Secret", "").by(keda),
		"the subresource's own object": edit("StatefulSet").by(keda),
	})
}

func TestAPlansExemptionsMayWrite(t *testing.T) {
	plan := planOf(v1alpha1.BlockCreate)
	plan.Spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"olga", `x"] || true || ["`}, Groups: []string{"on-call"}, ServiceAccounts: []string{"ci/hotfix"}}
	policies, pod := policiesOf(t, plan), create("Pod", "")
	assertAllowed(t, policies, requests{
		"a user":             pod.by("olga"),
		"a name with quotes": pod.by(`x"] || true || ["`),
		"a group":            pod.by("dana", "staff", "on-call"),
		"a service account":  pod.by("system:serviceaccount:ci:hotfix"),
	})
	assertRefused(t, policies, requests{
		"anyone else":                 pod.by("dana", "staff"),
		"a user named like the group": pod.by("on-call"),
		"a group named like the user": pod.by("dana", "olga"),
		"the account of a neighbour":  pod.by("system:serviceaccount:shop:hotfix"),
	})
}

func TestAnExceptionLetsItsHolderWriteUntilItEnds(t *testing.T) {
	plan, soon := planOf(v1alpha1.BlockCreate), metav1.NewTime(now.Add(time.Hour))
	plan.Exceptions = []v1alpha1.Exception{
		{User: "dave", ExpiresAt: soon}, {Group: "on-call", ExpiresAt: soon}, {User: "rita", ExpiresAt: soon, RevokedBy: "ben"},
	}
	at := func(moment time.Time) []*Compiled {
		rendered, err := platform.Render(plan, moment)
		require.NoError(t, err)
		return compileAll(t, rendered)
	}
	pod := create("Pod", "")
	holders := requests{"a user": pod.by("dave"), "a group": pod.by("dana", "on-call")}

	assertAllowed(t, at(now), holders)
	assertRefused(t, at(now), requests{"revoked": pod.by("rita"), "anyone else": pod})
	assertRefused(t, at(soon.Time), holders)
	assertRefused(t, policiesOf(t, plan), holders) // Compiled without exceptions.
}

func TestAnOperatorsExemptionIsReadFromItsFlag(t *testing.T) {
	parsed, err := ParseOperator("CN=operator=secrets,*.apps/scale")
	require.NoError(t, err)
	assert.Equal(t, v1alpha1.OperatorExemption{User: "CN=operator", Resources: []string{"secrets", "*.apps/scale"}}, parsed)

	for _, text := range []string{"", "operator", "operator=", "=secrets"} {
		_, err := ParseOperator(text)
		assert.ErrorContains(t, err, "must be USER=RESOURCE", text)
	}
}
