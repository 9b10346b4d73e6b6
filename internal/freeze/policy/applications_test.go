package policy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func storefront(id v1alpha1.TemplateID) Plan {
	return planOf(id).forApplication("store-front", "shop/Deployment/web", "shop/CronJob/report", "bank/ConfigMap/rates")
}

func ownedBy(kind, name string) string {
	return fmt.Sprintf("metadata: {ownerReferences: [{kind: %s, name: %s}]}", kind, name)
}

func withLabels(labels string) string { return "metadata: {labels: {" + labels + "}}" }

// manyConfigMaps lists more objects than one CEL expression can hold.
func manyConfigMaps() (refs []v1alpha1.ResourceRef) {
	for i := range 400 {
		refs = append(refs, v1alpha1.ResourceRef{Namespace: "shop", Kind: "ConfigMap", Name: fmt.Sprintf("%03d-%s", i, strings.Repeat("x", 240))})
	}
	return refs
}

func TestAPlanForAnApplicationCoversOnlyItsObjects(t *testing.T) {
	policies := policiesOf(t, storefront(v1alpha1.BlockUpdate))
	assertRefused(t, policies, requests{
		"a member":                edit("Deployment"),
		"its scale":               edit("Deployment/scale"),
		"in its second namespace": edit("ConfigMap").in("bank").named("rates"),
	})
	assertAllowed(t, policies, requests{
		"another name":            edit("Deployment").named("cart"),
		"another's scale":         edit("Deployment/scale").named("cart"),
		"another kind":            edit("StatefulSet"),
		"its name, but elsewhere": edit("Deployment").in("bank"),
	})
}

func TestAPlanForAnApplicationCoversWhatItsObjectsOwn(t *testing.T) {
	policies := policiesOf(t, storefront(v1alpha1.BlockDelete))
	assertRefused(t, policies, requests{
		"a ReplicaSet":     remove("ReplicaSet", ownedBy("Deployment", "web")).named("other"),
		"its pod":          remove("Pod", ownedBy("ReplicaSet", "web-5d9c7")),
		"a CronJob's pod":  remove("Pod", ownedBy("Job", "report-29000000")),
		"orphaning a pod":  update("Pod", ownedBy("ReplicaSet", "web-5d9c7"), ""),
		"its autoscaler":   remove("HorizontalPodAutoscaler", "spec: {scaleTargetRef: {kind: Deployment, name: web}}"),
		"its ScaledObject": remove("ScaledObject", "spec: {scaleTargetRef: {name: web}}"),
		"its namespace":    removeNamespace("bank"),
	})
	assertAllowed(t, policies, requests{
		"a pod of a longer name": remove("Pod", ownedBy("ReplicaSet", "web-admin-5d9c7")),
		"a pod of another Job":   remove("Pod", ownedBy("Job", "report-once")),
		"another's autoscaler":   remove("HorizontalPodAutoscaler", "spec: {scaleTargetRef: {kind: Deployment, name: cart}}"),
		"another namespace":      removeNamespace("lab"),
	})
}

func TestANewObjectIsCoveredIfDiscoveryWouldGiveItTheApplicationsName(t *testing.T) {
	policies := policiesOf(t, storefront(v1alpha1.BlockCreate))
	service := func(labels string) request { return create("Service", withLabels(labels)) }
	podLabels := "spec: {template: {" + withLabels("app: store-front") + "}}"
	assertRefused(t, policies, requests{
		"name":                   service("app.kubernetes.io/name: store-front, app.kubernetes.io/part-of: other"),
		"part-of":                service("app.kubernetes.io/part-of: store-front, app: other"),
		"instance and component": service("app.kubernetes.io/instance: store-front, app.kubernetes.io/component: db, app: other"),
		"app, once converted":    service("app: Store_Front"),
		"a pod template":         create("StatefulSet", podLabels),
		"a CronJob's template":   create("CronJob", "spec: {jobTemplate: {"+podLabels+"}}"),
		"a workload's own name":  create("DaemonSet", "").named("store-front"),
	})
	assertAllowed(t, policies, requests{
		"no labels":                    service(""),
		"instance alone":               service("app.kubernetes.io/instance: store-front"),
		"an earlier label differs":     service("app.kubernetes.io/name: other, app: store-front"),
		"own labels beat the template": create("StatefulSet", podLabels+", "+withLabels("app: other")),
		"a Service's own name":         service("").named("store-front"),
		"where it does not run":        service("app: store-front").in("lab"),
	})
}

func TestLabelsCountBeforeAndAfterTheWrite(t *testing.T) {
	ours, theirs := withLabels("app: store-front"), withLabels("app: other")
	assertRefused(t, policiesOf(t, storefront(v1alpha1.BlockUpdate)), requests{
		"leaving": update("Service", ours, theirs), "joining": update("Service", theirs, ours),
	})
}

func TestAnApplicationTooLargeForOnePolicyIsStillCoveredWhole(t *testing.T) {
	refs := manyConfigMaps()
	var members []string
	for _, ref := range refs {
		members = append(members, ref.String())
	}
	policies := policiesOf(t, planOf(v1alpha1.BlockDelete).forApplication("store-front", members...))
	require.Greater(t, len(policies), 1)

	for _, ref := range refs {
		assertRefused(t, policies, requests{ref.Name: remove("ConfigMap", "").named(ref.Name)})
	}
	assertAllowed(t, policies, requests{"another object": remove("ConfigMap", "")})
}
