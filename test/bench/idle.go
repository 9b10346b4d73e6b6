package main

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/client-go/kubernetes"
)

func (b *bench) idle(applications int) {
	b.calm()
	period := size(b, 5*time.Minute)
	b.say("Idling for %s", period)
	writes, used := b.writesSoFar(), usageOf(b.telark.APIServer, b.telark.Controllers).cpu
	b.pause(period)
	writes, used = b.writesSoFar()-writes, usageOf(b.telark.APIServer, b.telark.Controllers).cpu-used
	name := fmt.Sprintf("Idle for %s, %d applications: ", period, applications)
	b.record(newRow(name+"writes but leases", "", series{writes}, nil).wants("none", writes == 0))
	b.record(newRow(name+"CPU", "% of a core", series{100 * used.Seconds() / period.Seconds()}, nil).under(1))
}

// writesSoFar reads kube-apiserver's metrics, so it counts the writes of every client.
// It leaves out leases, and access and token reviews, which store nothing.
func (b *bench) writesSoFar() (total float64) {
	text := must(must(kubernetes.NewForConfig(b.telark.Config)).RESTClient().Get().AbsPath("/metrics").DoRaw(b.ctx))
	parser := expfmt.NewTextParser(model.UTF8Validation)
	for _, metric := range must(parser.TextToMetricFamilies(bytes.NewReader(text)))["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, label := range metric.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		if slices.Contains([]string{"POST", "PUT", "PATCH", "APPLY", "DELETE"}, labels["verb"]) &&
			!slices.Contains([]string{"leases", "subjectaccessreviews", "tokenreviews"}, labels["resource"]) {
			total += metric.GetCounter().GetValue()
		}
	}
	return total
}
