package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/telark/apiserver/test/internal/sandbox"
)

// limits tests everything that users can make large, at its limit and beyond.
// BENCH_SCALE does not change the sizes that are the limits under test.
func (b *bench) limits() {
	b.withinMemory("The largest plan", b.largestPlan)
	b.withinMemory("750 objects, and 751", b.mostObjects)
	b.withinMemory("Manifests of 16 MiB, 8 applications at once", b.largestSnapshots)
	b.withinMemory("Manifests far past 16 MiB", b.tooLargeToSnapshot)
	b.largestFile()
}

// withinMemory compares each program's peak memory with its container's limit, above which the kernel would kill it.
func (b *bench) withinMemory(name string, try func()) {
	b.say("Trying: %s", name)
	programs := map[string]*sandbox.Process{"API server": b.telark.APIServer, "controllers": b.telark.Controllers}
	for _, p := range programs {
		check(p.Restart(b.ctx))
	}
	try()
	for _, program := range []string{"API server", "controllers"} {
		p := programs[program]
		b.record(newRow(name+": "+program, "MiB", series{usageOf(p).peak}, nil).under(float64(p.MemoryLimit >> 20)))
	}
}

// refusedWith ends the run unless err has the text.
func refusedWith(text string, err error) {
	if err == nil || !strings.Contains(err.Error(), text) {
		check(errors.Join(fmt.Errorf("expected a refusal that says %q", text), err))
	}
}

func expect(holds bool, format string, args ...any) {
	if !holds {
		check(fmt.Errorf("expected "+format, args...))
	}
}
