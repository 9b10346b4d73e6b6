// Command sandbox runs a control plane with Telark on loopback until it is interrupted.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/telark/apiserver/test/internal/sandbox"
)

func main() {
	options := sandbox.Options{Progress: os.Stderr}
	flag.StringVar(&options.Dir, "dir", "", "where to write the kubeconfig, bin/kubectl and the logs")
	flag.StringVar(&options.Values, "values", "", "a file of values for the telark chart")
	flag.Parse()
	if options.Dir == "" {
		fmt.Fprintln(os.Stderr, "usage: make sandbox DIR=path [VALUES=file]")
		os.Exit(2)
	}
	if err := run(options); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(options sandbox.Options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	s, err := sandbox.Start(ctx, options)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.StartKyverno(ctx); err != nil && !errors.Is(err, sandbox.ErrNoKyverno) {
		return err
	}
	fmt.Printf("\nReady; Ctrl-C stops it. In another terminal:\n\n  export KUBECONFIG=%q PATH=%q:$PATH\n", s.Kubeconfig, s.Dir+"/bin")
	if s.Console.PID() != 0 {
		fmt.Printf("\nThe shared console is at %s\n", s.ConsoleAddress())
	}
	<-ctx.Done()
	return nil
}
