// Command bench measures Telark against its targets, on two sandboxes: one with Telark, and one without
// for the baselines.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// Each suite gets new control planes, so that the objects of one do not slow down the next.
var suites = []struct {
	name string
	run  func(*bench)
}{
	{"writes", (*bench).writes}, {"wide", (*bench).wide}, {"many", (*bench).many}, {"timing", (*bench).timing},
	{"applications", (*bench).applications}, {"memory", (*bench).memory}, {"limits", (*bench).limits}, {"evidence", (*bench).evidence}, {"console", (*bench).console},
}

func run(ctx context.Context) error {
	divisor, known := map[string]int{"": 1, "full": 1, "small": 10}[os.Getenv("BENCH_SCALE")]
	if !known {
		return errors.New("BENCH_SCALE must be full or small")
	}
	only, err := regexp.Compile(os.Getenv("BENCH_ONLY"))
	if err != nil {
		return fmt.Errorf("BENCH_ONLY: %w", err)
	}
	var rows table
	for _, suite := range suites {
		if only.MatchString(suite.name) && err == nil {
			b := &bench{ctx: ctx, divisor: divisor}
			err = b.measure(suite.run)
			rows = append(rows, b.rows...)
		}
	}
	if len(rows) == 0 && err == nil {
		return errors.New("BENCH_ONLY matches no suite; docs/performance.md lists them")
	}
	return errors.Join(err, rows.print(os.Stdout), rows.save(os.Getenv("BENCH_JSON")))
}
