package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/telark/apiserver/test/internal/sandbox"
)

type step struct {
	say string
	// kubectl is the command line, with single quotes as in a shell.
	kubectl string
	// shows is a regular expression that the output must match.
	shows   string
	refused bool
	// settles repeats the command until its output matches, to wait for the controllers.
	settles bool
	// long prints the number of output lines instead of the output.
	long bool
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

func play(ctx context.Context, box *sandbox.Sandbox, steps []step) error {
	for _, s := range steps {
		if s.say != "" {
			fmt.Printf("\n# %s\n", s.say)
		}
		fmt.Println("$ kubectl", s.kubectl)
		var (
			output string
			wrong  error
		)
		err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			output, wrong = s.try(ctx, box)
			return wrong == nil || !s.settles, nil
		})
		if s.long && wrong == nil {
			output = fmt.Sprintf("(%d lines)\n", strings.Count(output, "\n"))
		}
		fmt.Print(output)
		if wrong != nil {
			return wrong
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s step) try(ctx context.Context, box *sandbox.Sandbox) (string, error) {
	var args []string
	for _, w := range word.FindAllString(s.kubectl, -1) {
		args = append(args, strings.Trim(w, "'"))
	}
	cmd := box.Command(ctx, "kubectl", args...)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(box.Tool("kubectl-telark"))) // Where kubectl finds the plugin.
	cmd.Dir = filepath.Join(box.Root, "artifacts", "examples")
	output, err := cmd.CombinedOutput()
	switch {
	case s.refused && err == nil:
		err = fmt.Errorf("kubectl %s should have been refused", s.kubectl)
	case !s.refused && err != nil:
		err = fmt.Errorf("kubectl %s: %w", s.kubectl, err)
	case !regexp.MustCompile(s.shows).Match(output):
		err = fmt.Errorf("kubectl %s should have shown %q", s.kubectl, s.shows)
	default:
		err = nil
	}
	return string(output), err
}
