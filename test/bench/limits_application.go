package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// mebibyte is the number of bytes that take just under 1 MiB in a manifest, where they are in base64.
const mebibyte = 780_000

func (b *bench) awaitApplication(name string, reached func(*v1alpha1.ApplicationStatus) bool) (status *v1alpha1.ApplicationStatus) {
	b.until("the application "+name, 250*time.Millisecond, func() bool {
		var app v1alpha1.Application
		check(client.IgnoreNotFound(b.telark.Get(b.ctx, client.ObjectKey{Namespace: home, Name: name}, &app)))
		status = &app.Status
		return reached(status)
	})
	return status
}

func snapshotted(s *v1alpha1.ApplicationStatus) bool {
	return s.History.Generation > 0 && s.History.PendingSnapshot == 0
}

func says(condition, reason string) func(*v1alpha1.ApplicationStatus) bool {
	return func(s *v1alpha1.ApplicationStatus) bool {
		found := meta.FindStatusCondition(s.Conditions, condition)
		return found != nil && found.Reason == reason
	}
}

// noise returns an application's ConfigMap, with content that does not compress.
func noise(application string, i, bytes int) *corev1.ConfigMap {
	content := make([]byte, bytes)
	_, _ = rand.Read(content)
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: application, Name: fmt.Sprint("part-", i), Labels: map[string]string{"app": application}},
		BinaryData: map[string][]byte{"noise": content},
	}
}

// deployLarge creates the workload last, so that discovery finds the complete application at once.
func (b *bench) deployLarge(configMaps, bytes int, names ...string) {
	for _, name := range names {
		check(b.telark.Create(b.ctx, namespace(name)))
		b.each(0, configMaps, func(i int) error { return b.telark.Create(b.ctx, noise(name, i, bytes)) })
	}
	for _, name := range names {
		check(b.telark.Create(b.ctx, workload(name, name, "web:0")))
	}
}

func (b *bench) askRollback(name string) (*v1beta1.Rollback, error) {
	request := &v1beta1.Rollback{Spec: v1beta1.RollbackSpec{Generation: 1}}
	return request, b.telark.SubResource("rollback").Create(b.ctx, &v1beta1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: name}}, request)
}

// rollBack requests the rollbacks concurrently, and waits until each has succeeded.
func (b *bench) rollBack(names ...string) {
	ids := make([]string, len(names))
	b.each(0, len(names), func(i int) error {
		request, err := b.askRollback(names[i])
		if err == nil {
			ids[i] = request.Status.Rollback.ID
		}
		return err
	})
	for i, name := range names {
		b.awaitApplication(name, func(s *v1alpha1.ApplicationStatus) bool { return succeeded(s, ids[i]) })
	}
}

func (b *bench) mostObjects() {
	const name = "most-objects"
	b.deployLarge(749, 100, name)
	first := b.awaitApplication(name, snapshotted)
	expect(first.ResourceCount == 750 && says(v1alpha1.ConditionComplete, "Tracked")(first), "all of 750 objects to be tracked")
	b.each(0, 749, func(i int) error { return b.telark.Update(b.ctx, noise(name, i, 100)) })
	b.rollBack(name)
	check(b.telark.Create(b.ctx, noise(name, 749, 100)))
	b.awaitApplication(name, says(v1alpha1.ConditionComplete, "TooManyObjects"))
}

func (b *bench) largestSnapshots() {
	var names []string
	for i := range 8 {
		names = append(names, fmt.Sprint("large-", i))
	}
	b.deployLarge(16, mebibyte, names...)
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = "/apis/telark.io/v1beta1/namespaces/" + home + "/applications/" + name + "/snapshots/" + b.awaitApplication(name, snapshotted).Snapshots[0].ID
	}
	api := must(kubernetes.NewForConfig(b.telark.Config)).RESTClient()
	b.each(0, len(names), func(i int) error {
		manifests, err := api.Get().AbsPath(paths[i]).DoRaw(b.ctx)
		if err == nil && len(manifests) < 15<<20 {
			return errors.New("a snapshot is not whole")
		}
		return errors.Join(err, b.telark.Update(b.ctx, noise(names[i], 0, mebibyte)))
	})
	b.rollBack(names...)
}

func (b *bench) tooLargeToSnapshot() {
	const name = "too-large"
	b.deployLarge(17, mebibyte, name)
	b.awaitApplication(name, says(v1alpha1.ConditionSnapshotted, "TooLarge"))
	count := max(18, size(b, 300))
	b.each(17, count, func(i int) error { return b.telark.Create(b.ctx, noise(name, i, mebibyte)) })
	b.awaitApplication(name, func(s *v1alpha1.ApplicationStatus) bool { return int(s.ResourceCount) == count+1 })
}
