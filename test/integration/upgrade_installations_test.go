//go:build upgrade

package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// spread is an application with two releases in one namespace, and one in another. The latest release of Telark
// takes snapshots of whole namespaces, and tracks neither its Role nor its disruption budget.
type spread struct {
	name                     string
	orders, billing, staging installed
}

func newSpread(t *testing.T) spread {
	s, shop := spread{name: unique("app")}, newNamespace(t)
	s.staging = deployRelease(t, s.name, newNamespace(t), "orders")
	s.staging.isHealthyAt(1)
	labelled := "metadata: {name: web, labels: {app.kubernetes.io/name: " + s.name + "}}"
	s.staging.apply("{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, " + labelled + "}")
	s.staging.apply("{apiVersion: policy/v1, kind: PodDisruptionBudget, " + labelled + ", spec: {maxUnavailable: 1}}")
	s.staging.records(func() { s.orders = deployRelease(t, s.name, shop, "orders") })
	s.staging.records(func() { s.billing = deployRelease(t, s.name, shop, "billing") })
	s.staging.records(func() { s.staging.patch("erin", withImage("web:v2")) })
	s.staging.isHealthyAt(4)
	return s
}

func (s spread) stillRollsBack() {
	t := s.staging.t
	assert.Subset(t, s.staging.awaitsInstallation(func(*assert.CollectT, v1alpha1.InstallationStatus) {}).Objects, []string{"Role/web", "PodDisruptionBudget/web"})
	s.staging.rollsBack(`{"to":"previous","prune":true,"namespace":"`+s.staging.namespace+`"}`, v1alpha1.RollbackSuccess)
	assert.Equal(t, "web:v1", s.staging.image())
	s.staging.do("get role/web pdb/web") // They were there when the snapshot was taken, although it lacks them.

	s.orders.patch("erin", withImage("web:bad"))
	s.billing.patch("erin", withImage("web:good"))
	s.orders.awaitsInstallation(func(c *assert.CollectT, in v1alpha1.InstallationStatus) { assert.NotEmpty(c, in.Previous) })
	s.orders.rollsBack(`{"to":"previous","release":"orders","namespace":"`+s.orders.namespace+`"}`, v1alpha1.RollbackSuccess)
	assert.Equal(t, []string{"web:v1", "web:good"}, []string{s.orders.image(), s.billing.image()})
}
