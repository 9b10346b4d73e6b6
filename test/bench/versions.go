package main

import (
	"encoding/json"
	"fmt"

	"k8s.io/client-go/kubernetes"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// versions compares requests for plans at v1beta1 with the same at v1alpha1. Answers are read, and not decoded.
func (b *bench) versions(plans int) {
	api := must(kubernetes.NewForConfig(b.telark.Config)).RESTClient()
	path := func(version string) string {
		return "/apis/telark.io/" + version + "/namespaces/" + home + "/protectionplans"
	}
	compare := func(name string, samples int, factor float64, request func(version string) func(int)) {
		b.record(b.inTurns(name+" at v1beta1", size(b, samples), request("v1beta1"), request("v1alpha1")).atMostTimes(factor))
	}
	compare("Get", 600, 2, func(version string) func(int) {
		return func(int) { must(api.Get().AbsPath(path(version), covered).DoRaw(b.ctx)) }
	})
	list := func(path string) func(int) { return func(int) { must(api.Get().AbsPath(path).DoRaw(b.ctx)) } }
	listAgainst := func(baseline string) row {
		return b.inTurns(fmt.Sprintf("List of %d at v1beta1", plans), size(b, 30), list(path("v1beta1")), list(baseline))
	}
	b.record(b.withFloor(listAgainst(path("v1alpha1")).atMostTimes(1.3), func() row { return listAgainst(relayPath + "/list") },
		func() func() { return b.relayByHand(api, path("v1alpha1")) }))
	// Stop the controllers. They would write the status after each update, and make the next update conflict.
	b.telark.Controllers.Stop()
	compare("Update", 300, 2.5, func(version string) func(int) {
		var plan v1alpha1.ProtectionPlan
		name := map[string]string{"v1beta1": "ns-1", "v1alpha1": "ns-2"}[version]
		check(json.Unmarshal(must(api.Get().AbsPath(path(version), name).DoRaw(b.ctx)), &plan))
		return func(i int) {
			plan.Spec.Description = new(fmt.Sprint(i))
			check(json.Unmarshal(must(api.Put().AbsPath(path(version), name).Body(must(json.Marshal(plan))).DoRaw(b.ctx)), &plan))
		}
	})
}
