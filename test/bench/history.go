package main

import (
	"errors"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// history changes the images of ten applications a second, and measures how soon each change is in the history.
func (b *bench) history(applications int, image string, target float64) {
	events, count := b.watchApplications(), size(b, 300)
	defer events.Stop()
	sent := make(chan error, 1)
	var written sync.Map
	go func() {
		var err error
		for i := 0; i < count && err == nil; i++ {
			namespace, name := appName(i * applications / count)
			written.Store(name, time.Now())
			err = b.setImage(b.telark, namespace, name, image)
			time.Sleep(100 * time.Millisecond)
		}
		if sent <- err; err != nil {
			events.Stop()
		}
	}()
	var times series
	for len(times) < count {
		if app := next(events); app.Status.History.Generation > 1 {
			if at, waits := written.LoadAndDelete(app.Name); waits {
				times.add(time.Since(at.(time.Time)))
			}
		}
	}
	check(<-sent)
	r := newRow(fmt.Sprintf("Change to history entry at p99, %d applications", applications), "ms", times, nil)
	r.Value = r.P99
	b.record(r.under(target))
}

// rollbacks measures repeated rollbacks of one application between two images.
func (b *bench) rollbacks() {
	b.calm()
	events := b.watchApplications()
	defer events.Stop()
	_, name := appName(0)
	var times series
	for generation := range int64(max(3, size(b, 20))) {
		request := &v1beta1.Rollback{Spec: v1beta1.RollbackSpec{Generation: generation + 1}}
		var app *v1alpha1.Application
		times.time(func() {
			check(b.telark.SubResource("rollback").Create(b.ctx, &v1beta1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: name}}, request))
			for app = next(events); !succeeded(&app.Status, request.Status.Rollback.ID); {
				app = next(events)
			}
		})
		for app.Status.History.Generation < generation+3 {
			app = next(events)
		}
		b.pause(500 * time.Millisecond)
	}
	b.record(newRow("Rollback, from request to success", "ms", times, nil))
}

func succeeded(status *v1alpha1.ApplicationStatus, id string) bool {
	for _, record := range status.Rollbacks {
		if record.ID == id && record.Finished() {
			if record.Status != v1alpha1.RollbackSuccess {
				check(errors.New("a rollback failed: " + record.Error))
			}
			return true
		}
	}
	return false
}
