// Package play runs kubectl commands on a sandbox, and checks that each does what it says.
package play

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/telark/apiserver/test/internal/sandbox"
)

// Step is one command.
type Step struct {
	Say string
	// Kubectl is the command line, with single quotes as in a shell. $SANDBOX stands for the sandbox's directory.
	Kubectl string
	// Shows is a regular expression that the output must match.
	Shows   string
	Refused bool
	// Settles repeats the command until its output matches, to wait for the controllers.
	Settles bool
	// Long prints the number of output lines instead of the output.
	Long bool
	// Saves names a file in the sandbox's directory that gets the output, as after > in a shell.
	Saves string
}

func (s Step) line() string {
	if s.Saves != "" {
		return "kubectl " + s.Kubectl + " > $SANDBOX/" + s.Saves
	}
	return "kubectl " + s.Kubectl
}

var word = regexp.MustCompile(`'[^']*'|\S+`)

// Stage is where steps are played.
type Stage struct {
	Box *sandbox.Sandbox
	// Dir has the files that the commands name.
	Dir string
	// Out receives each command and its output.
	Out io.Writer
}

// Play stops at the first step that goes wrong.
func (stage Stage) Play(ctx context.Context, steps []Step) error {
	for _, s := range steps {
		if s.Say != "" {
			_, _ = fmt.Fprintf(stage.Out, "\n# %s\n", s.Say)
		}
		_, _ = fmt.Fprintln(stage.Out, "$", s.line())
		var (
			output string
			wrong  error
		)
		err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			output, wrong = stage.try(ctx, s)
			return wrong == nil || !s.Settles, nil
		})
		switch {
		case wrong != nil:
		case s.Long:
			output = fmt.Sprintf("(%d lines)\n", strings.Count(output, "\n"))
		case s.Saves != "":
			output, wrong = "", os.WriteFile(filepath.Join(stage.Box.Dir, s.Saves), []byte(output), 0o600)
		}
		_, _ = fmt.Fprint(stage.Out, output)
		if wrong != nil {
			return wrong
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (stage Stage) try(ctx context.Context, s Step) (string, error) {
	var args []string
	for _, w := range word.FindAllString(s.Kubectl, -1) {
		args = append(args, strings.ReplaceAll(strings.Trim(w, "'"), "$SANDBOX", stage.Box.Dir))
	}
	cmd := stage.Box.Command(ctx, "kubectl", args...)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(stage.Box.Tool("kubectl-telark"))) // Where kubectl finds the plugin.
	cmd.Dir = stage.Dir
	output, err := cmd.CombinedOutput()
	switch {
	case s.Refused && err == nil:
		err = fmt.Errorf("kubectl %s should have been refused", s.Kubectl)
	case !s.Refused && err != nil:
		err = fmt.Errorf("kubectl %s: %w", s.Kubectl, err)
	case !regexp.MustCompile(s.Shows).Match(output):
		err = fmt.Errorf("kubectl %s should have shown %q", s.Kubectl, s.Shows)
	default:
		err = nil
	}
	return string(output), err
}
