package cli

import (
	"fmt"

	"github.com/telark/apiserver/internal/cli/terminal"
)

type exitCode int

const (
	exitNo exitCode = iota + 1
	exitUsage
	exitNoCluster
	exitNoRights
	exitNoTelark
)

const exitCodeHelp = `Exit codes:
  0  Success
  1  The answer is no: refused, invalid, failed or declined
  2  Bad usage or unreadable input
  3  No cluster is reachable
  4  No rights
  5  Telark is not installed, or its API server is unavailable`

// failure is an error with an exit code, and a hint that tells the user what to do next.
type failure struct {
	code  exitCode
	cause error
	hint  string
}

// errAnswerIsNo ends a command that has printed its answer already.
var errAnswerIsNo = &failure{code: exitNo}

func fail(code exitCode, format string, args ...any) *failure {
	return &failure{code: code, cause: fmt.Errorf(format, args...)}
}

// next sets the hint, which should be a full sentence.
func (f *failure) next(hint string) *failure {
	f.hint = hint
	return f
}

func (f *failure) Error() string {
	if f.cause == nil {
		return "the answer is no"
	}
	return f.cause.Error()
}

func (f *failure) Unwrap() error { return f.cause }

func (f *failure) print(out *terminal.Printer) {
	if f.cause != nil {
		out.Linef("%s %s", terminal.Red.Of("error:"), f.cause)
	}
	if f.hint != "" {
		out.Linef("%s", f.hint)
	}
}
