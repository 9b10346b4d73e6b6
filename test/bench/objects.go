package main

import (
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// frozenImage is what every plan and every policy of the benchmarks refuses.
const frozenImage = "web:frozen"

func namespace(name string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// workload is paused, so that Kubernetes makes no ReplicaSet for each write.
func workload(namespace, name, image string) *appsv1.Deployment {
	labels := map[string]string{"app": name}
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}, Spec: appsv1.DeploymentSpec{
		Paused: true, Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{
			Name: "web", Image: image, Ports: []corev1.ContainerPort{{ContainerPort: 8080}},
			EnvFrom: []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}},
		}}}},
	}}
}

func (b *bench) setImage(c *cluster, namespace, name, image string) error {
	return c.Patch(b.ctx, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}},
		client.RawPatch(types.StrategicMergePatchType, fmt.Appendf(nil, `{"spec":{"template":{"spec":{"containers":[{"name":"web","image":%q}]}}}}`, image)))
}

// refuses sends a dry-run, which leaves nothing behind.
func (b *bench) refuses(c *cluster, namespace string) (bool, error) {
	err := c.Create(b.ctx, workload(namespace, "probe", frozenImage), client.DryRunAll)
	if apierrors.IsForbidden(err) {
		return true, nil
	}
	return false, err
}

// planFor returns a permanent plan, named after its namespace.
func planFor(namespace string) *v1beta1.ProtectionPlan {
	return &v1beta1.ProtectionPlan{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: namespace}, Spec: v1alpha1.ProtectionPlanSpec{
		Scope:    v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: []string{namespace}},
		Policies: []v1alpha1.PlanPolicy{{TemplateID: v1alpha1.BlockImageTags, Params: &v1alpha1.PolicyParams{Tags: []string{"frozen"}}}},
		Mode:     v1alpha1.ModeEnforce, TimeMode: v1alpha1.TimeModePermanent,
	}}
}

func (b *bench) awaitPlans(phase v1alpha1.PlanPhase, count int) {
	b.until(fmt.Sprint(count, " plans to be ", phase), time.Second, func() bool {
		var plans v1alpha1.ProtectionPlanList
		check(b.telark.List(b.ctx, &plans))
		settled := 0
		for _, plan := range plans.Items {
			if plan.Status.Phase == phase && meta.IsStatusConditionTrue(plan.Status.Conditions, "Ready") {
				settled++
			}
		}
		return settled >= count
	})
}
