package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const perNamespace = 20

func appName(i int) (namespace, name string) {
	return fmt.Sprint("team-", i/perNamespace), fmt.Sprint("app-", i)
}

// applications measures discovery and the history, on a cluster that grows.
func (b *bench) applications() {
	must(b.bare.Command(b.ctx, "kubectl", "apply", "--server-side", "-f", filepath.Join(b.bare.Root, "artifacts", "crds", "telark.io_applications.yaml")).Output())
	check(b.bare.Create(b.ctx, namespace(home)))
	small, medium, large := size(b, 1000), size(b, 2000), size(b, 10_000)
	smallTime, smallMemory := b.discover(0, small)

	direct := b.createDirectly("before-", medium)
	cold, memory := b.discover(small, medium)
	direct = series{(direct[0] + b.createDirectly("after-", medium)[0]) / 2}
	b.record(newRow(fmt.Sprintf("Discovery of %d applications from cold", medium), "s", cold, direct).atMostTimes(3).against(cold[0] / b.storeByHand(medium)))
	b.record(newRow(fmt.Sprintf("Memory of both programs at its peak, %d applications", medium), "MiB", memory, nil).under(300))
	b.history(medium, "web:1", 2000)
	b.rollbacks()
	b.idle(medium)

	largeTime, largeMemory := b.discover(medium, large)
	b.record(newRow(fmt.Sprintf("Discovery of %d applications, against %d", large, small), "s", largeTime, smallTime).atMostTimes(10.5))
	b.record(newRow(fmt.Sprintf("Memory at %d applications, against %d", large, small), "MiB", largeMemory, smallMemory).atMostTimes(11))
	b.history(large, "web:2", 1000)
	b.restart(large)
}

func (b *bench) createDirectly(prefix string, count int) series {
	b.calm()
	start := time.Now()
	b.each(0, count, func(i int) error {
		return b.bare.Create(b.ctx, &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: fmt.Sprint(prefix, i)}})
	})
	return series{time.Since(start).Seconds()}
}

// discover stops the controllers, adds applications of three objects each, and deletes the existing Applications.
// It then measures the time from starting the controllers until every application has a history.
func (b *bench) discover(from, to int) (seconds, peak series) {
	b.say("Growing to %d applications", to)
	c := b.telark
	c.Controllers.Stop()
	b.each(from/perNamespace, (to+perNamespace-1)/perNamespace, func(i int) error {
		name, _ := appName(i * perNamespace)
		return client.IgnoreAlreadyExists(c.Create(b.ctx, namespace(name)))
	})
	b.each(from, to, func(i int) error {
		namespace, name := appName(i)
		named := metav1.ObjectMeta{Namespace: namespace, Name: name}
		return errors.Join(c.Create(b.ctx, workload(namespace, name, "web:0")),
			c.Create(b.ctx, &corev1.ConfigMap{ObjectMeta: named, Data: map[string]string{"COLOUR": "blue"}}),
			c.Create(b.ctx, &corev1.Service{ObjectMeta: named, Spec: corev1.ServiceSpec{
				ClusterIP: corev1.ClusterIPNone, Selector: map[string]string{"app": name}, Ports: []corev1.ServicePort{{Port: 8080}},
			}}))
	})
	b.each(0, from, func(i int) error {
		_, name := appName(i)
		return c.Delete(b.ctx, &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: name}})
	})
	b.calm()

	events, found := b.watchApplications(), map[string]bool{}
	defer events.Stop()
	start, kube, etcd := time.Now(), usageOf(c.KubeAPIServer).cpu, usageOf(c.Etcd).cpu
	check(c.Controllers.Start(b.ctx))
	b.profile(fmt.Sprint("Discovery of ", to))
	for len(found) < to {
		if app := next(events); app.Status.History.Generation > 0 && app.Status.History.PendingSnapshot == 0 {
			found[app.Name] = true
		}
	}
	seconds = series{time.Since(start).Seconds()}
	b.say("That took %.1f s, with %s of CPU in kube-apiserver, %s in etcd and %s in the controllers; memory peaked at %.0f MiB in those and %.0f in the API server",
		seconds[0], usageOf(c.KubeAPIServer).cpu-kube, usageOf(c.Etcd).cpu-etcd, usageOf(c.Controllers).cpu, usageOf(c.Controllers).peak, usageOf(c.APIServer).peak)
	b.calm()
	return seconds, series{usageOf(c.APIServer, c.Controllers).peak}
}

// watchApplications watches from the current resourceVersion, so it gets no events for the existing objects.
func (b *bench) watchApplications() watch.Interface {
	var now v1alpha1.ApplicationList
	check(b.telark.List(b.ctx, &now, client.Limit(1)))
	return must(b.telark.Watch(b.ctx, &now, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: now.ResourceVersion}}))
}

func next(events watch.Interface) *v1alpha1.Application {
	app, ok := (<-events.ResultChan()).Object.(*v1alpha1.Application)
	if !ok {
		check(errors.New("the watch of the applications ended"))
	}
	return app
}
