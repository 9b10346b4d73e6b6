package main

import (
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const fullHistory, podsEach = 50, 10

// memory measures both programs on a cluster that has been in use for long. Making 100,000 releases would take hours, so
// each application has one, and the rest of its history is made of copies with other images.
func (b *bench) memory() {
	c, count := b.telark, size(b, 2000)
	b.discover(0, count)
	release := func(image string, generation int64) {
		events, recorded := b.watchApplications(), map[string]bool{}
		defer events.Stop()
		go b.each(0, count, func(i int) error {
			namespace, name := appName(i)
			return b.setImage(c, namespace, name, image)
		})
		for len(recorded) < count {
			if app := next(events); app.Status.History.Generation >= generation && app.Status.History.PendingSnapshot == 0 {
				recorded[app.Name] = true
			}
		}
	}
	b.say("Releasing each")
	release(imageOf(2), 2)
	b.calm()

	b.say("Filling the histories, and adding %d pods", count*podsEach)
	c.Controllers.Stop()
	c.ControllerManager.Stop() // It would only keep Endpoints, which Telark does not read.
	b.each(0, count, func(i int) error { return errors.Join(b.fillHistory(i), b.runPods(i)) })
	b.calm()
	check(errors.Join(c.APIServer.Restart(b.ctx), c.Controllers.Start(b.ctx)))
	b.pause(10 * time.Second)
	b.calm()
	check(c.List(b.ctx, &v1beta1.ApplicationList{}, client.InNamespace(home)))
	b.history(count, imageOf(fullHistory+1), 2000)
	b.rows = b.rows[:len(b.rows)-1] // It is only the load.
	b.profile("Full histories")
	b.pause(11 * time.Second)
	b.say("Memory peaked at %.0f MiB in the controllers and %.0f in the API server", usageOf(c.Controllers).peak, usageOf(c.APIServer).peak)
	name := fmt.Sprintf("Memory of both programs at its peak, %d applications with full histories and %d pods each", count, podsEach)
	b.record(newRow(name, "MiB", series{usageOf(c.APIServer, c.Controllers).peak}, nil).under(300))
}

func imageOf(generation int64) string {
	return fmt.Sprintf("registry.example.com/shop/web:1.%d.0", generation)
}

func (b *bench) fillHistory(i int) error {
	_, name := appName(i)
	var app v1alpha1.Application
	if err := b.telark.Get(b.ctx, client.ObjectKey{Namespace: home, Name: name}, &app); err != nil {
		return err
	}
	history := &app.Status.History
	for released := history.ChangeLog[1]; len(history.ChangeLog) < fullHistory; {
		history.Generation++
		entry := released.DeepCopy()
		entry.Generation, entry.Fingerprint = history.Generation, rand.String(16)
		entry.Changes[0].OldValue, entry.Changes[0].NewValue = imageOf(entry.Generation-1), imageOf(entry.Generation)
		history.ChangeLog = append(history.ChangeLog, *entry)
	}
	return b.telark.Status().Update(b.ctx, &app)
}

// runPods creates pods as the application's Deployment would. The simulated node marks them ready.
func (b *bench) runPods(i int) (err error) {
	namespace, name := appName(i)
	template := workload(namespace, name, imageOf(2)).Spec.Template
	for range podsEach {
		pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		pod.Namespace, pod.GenerateName = namespace, name+"-5d9c7b8f6d-"
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: name + "-5d9c7b8f6d", UID: "1", Controller: new(true)}}
		err = errors.Join(err, b.telark.Create(b.ctx, pod.DeepCopy()))
	}
	return err
}
