package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// restart measures how soon new controllers put a waiting plan into effect, and whether they write to any application.
func (b *bench) restart(applications int) {
	b.calm()
	events := b.watchApplications()
	b.telark.Controllers.Stop()
	// The plan covers no application, so that their insights have no reason to change.
	check(errors.Join(b.telark.Create(b.ctx, namespace(uncovered)), b.telark.Create(b.ctx, planFor(uncovered))))
	start := time.Now()
	check(b.telark.Controllers.Start(b.ctx))
	b.profile(fmt.Sprint("Restart with ", applications))
	b.until("the plan", 50*time.Millisecond, func() bool { return must(b.refuses(b.telark, uncovered)) })
	served := series{time.Since(start).Seconds()}

	written := make(chan float64)
	go func() {
		count := 0.0
		for event := range events.ResultChan() {
			if _, ok := event.Object.(*v1alpha1.Application); ok {
				count++
			}
		}
		written <- count
	}()
	b.calm()
	events.Stop()
	name, writes := fmt.Sprintf("Restart of the controllers, %d applications: ", applications), <-written
	b.record(newRow(name+"writes to applications", "", series{writes}, nil).wants("none", writes == 0))
	b.record(newRow(name+"until a waiting plan refuses", "s", served, nil).under(10))
}
