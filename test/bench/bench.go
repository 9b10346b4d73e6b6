package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/test/internal/sandbox"
)

const home = sandbox.Namespace

// A bench is one suite's control planes and results.
type bench struct {
	ctx          context.Context
	divisor      int
	telark, bare *cluster
	rows         table
}

type cluster struct {
	*sandbox.Sandbox
	client.WithWatch
}

// failure is the panic value that aborts a suite. No step can continue after an error.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b *bench) measure(suite func(*bench)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			f, ok := cause.(failure)
			if !ok {
				panic(cause)
			}
			err = f.error
		}
	}()
	log.SetLogger(logr.Discard())
	rest.SetDefaultWarningHandler(rest.NoWarnings{})
	dir := must(os.MkdirTemp("", "telark-bench-"))
	defer func() { _ = os.RemoveAll(dir) }()
	// Let admin bypass the write guard, because the baseline for v1beta1 is a direct write to v1alpha1.
	values := filepath.Join(dir, "values.yaml")
	check(os.WriteFile(values, []byte("app: {crdGuard: {extraAllowedUsers: [admin]}}"), 0o600))
	b.telark = b.start(sandbox.Options{Dir: filepath.Join(dir, "telark"), Values: values})
	defer b.telark.Close()
	b.bare = b.start(sandbox.Options{Dir: filepath.Join(dir, "bare"), Bare: true})
	defer b.bare.Close()
	suite(b)
	return nil
}

func (b *bench) start(options sandbox.Options) *cluster {
	options.Progress = io.Discard
	box := must(sandbox.Start(b.ctx, options))
	return &cluster{box, clientFor(box.Config)}
}

func clientFor(config *rest.Config) client.WithWatch {
	scheme := runtime.NewScheme()
	check(errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme), v1beta1.AddToScheme(scheme)))
	return must(client.NewWithWatch(config, client.Options{Scheme: scheme}))
}

// size scales a count or a duration.
func size[T int | time.Duration](b *bench, full T) T { return max(1, full/T(b.divisor)) }

func (b *bench) say(format string, args ...any) {
	fmt.Fprintf(os.Stderr, time.Now().Format(time.TimeOnly)+" "+format+"\n", args...)
}

// each calls do for every number in [from, to). It runs eight at a time, as the controllers do.
func (b *bench) each(from, to int, do func(i int) error) {
	var workers errgroup.Group
	workers.SetLimit(8)
	for i := from; i < to; i++ {
		workers.Go(func() error { return do(i) })
	}
	check(workers.Wait())
}

func (b *bench) until(what string, interval time.Duration, reached func() bool) {
	for deadline := time.Now().Add(20 * time.Minute); !reached(); b.pause(interval) {
		if time.Now().After(deadline) {
			check(errors.New("gave up waiting for " + what))
		}
	}
}

func (b *bench) pause(d time.Duration) {
	select {
	case <-time.After(d):
	case <-b.ctx.Done():
		check(b.ctx.Err())
	}
}

// calm waits until both control planes use almost no CPU, which means that they have finished the set-up work.
func (b *bench) calm() {
	busy := func() (cpu time.Duration) {
		for _, p := range []*sandbox.Process{b.telark.KubeAPIServer, b.telark.ControllerManager, b.telark.Controllers, b.bare.KubeAPIServer, b.bare.ControllerManager} {
			cpu += usageOf(p).cpu
		}
		return cpu
	}
	b.until("the control planes to be idle", time.Millisecond, func() bool {
		before := busy()
		b.pause(time.Second)
		return busy()-before < 150*time.Millisecond
	})
}
