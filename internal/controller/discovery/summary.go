package discovery

import (
	"cmp"
	"context"
	"slices"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// maxListed caps each of the lists that sum up an application.
const maxListed = 200

// summarise writes what the application is made of into its status.
func (r *reconciler) summarise(ctx context.Context, rs *reconcileState) {
	s := &rs.app.Status
	s.ObservedGeneration, s.ResourceCount, s.ResourceSummary = rs.app.Generation, int32(len(rs.objects)), map[string]int32{}
	s.Resources, s.Namespaces.Items, s.Ports = nil, nil, nil
	s.Images, s.EnvVarKeys, s.ConfigMapRefs, s.SecretRefs, s.ServiceMappings, s.IngressRules = nil, nil, nil, nil, nil, nil
	for _, o := range rs.objects {
		include(s, o)
	}
	s.Connections = inventory.ConnectionsOf(rs.objects)
	s.Namespaces.Total, s.Ports = int32(len(s.Namespaces.Items)), distinct(s.Ports)
	for _, list := range []*[]string{&s.Images, &s.EnvVarKeys, &s.ConfigMapRefs, &s.SecretRefs, &s.ServiceMappings, &s.IngressRules} {
		for i, text := range *list {
			(*list)[i] = change.Clip(text)
		}
		*list = distinct(*list)
	}
	if rs.syncRequested() {
		r.noMetricsUntil.Store(0)
	}
	if len(rs.entries) > 0 || rs.syncRequested() {
		s.Metrics.Workloads = r.measure(ctx, rs.objects)
	}
	r.reportPresence(rs)
}

// include expects the objects in order.
func include(s *v1alpha1.ApplicationStatus, o *inventory.Object) {
	s.Resources, s.Ports = append(s.Resources, o.Ref()), append(s.Ports, o.Ports...)
	s.ResourceSummary[o.Kind.Name]++
	if last := len(s.Namespaces.Items) - 1; last < 0 || s.Namespaces.Items[last].Name != o.Namespace {
		s.Namespaces.Items = append(s.Namespaces.Items, v1alpha1.NamespaceCount{Name: o.Namespace})
	}
	s.Namespaces.Items[len(s.Namespaces.Items)-1].ResourceCount++

	switch {
	case o.Kind.Name == inventory.Service:
		s.ServiceMappings = append(s.ServiceMappings, o.Routes...)
	case o.Kind.Name == inventory.Ingress:
		s.IngressRules = append(s.IngressRules, o.Routes...)
	case o.Workload != nil:
		s.Images, s.EnvVarKeys = append(s.Images, o.Workload.Images...), append(s.EnvVarKeys, o.Workload.EnvKeys...)
		for _, used := range o.Workload.Uses {
			switch used.Kind {
			case inventory.ConfigMap:
				s.ConfigMapRefs = append(s.ConfigMapRefs, used.Name)
			case inventory.Secret:
				s.SecretRefs = append(s.SecretRefs, used.Name)
			}
		}
	}
}

func distinct[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	values = slices.Compact(values)
	return values[:min(len(values), maxListed)]
}
