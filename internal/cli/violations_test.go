package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

func TestDroppedViolationsAreSaidAndNoServerCanActOnTheTerminal(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Warning", "299 - \"mind\u202e this\"")
		body := `{"items":[{"user":"a\u001b[2J","outcome":"refused","count":1000}],"dropped":17}`
		if strings.Contains(r.URL.Path, "/broken/") {
			w.WriteHeader(http.StatusConflict)
			body = `{"kind":"Status","apiVersion":"v1","status":"Failure","code":409,"message":"no\u001b[2J\nway"}`
		}
		_, _ = io.WriteString(w, body)
	}))
	defer server.Close()
	run := func(plan string) (int, string) {
		var out strings.Builder
		args := []string{"kubectl-telark", "--kubeconfig", os.DevNull, "--server", server.URL, "violations", plan}
		code := Run(args, genericiooptions.IOStreams{Out: &out, ErrOut: &out})
		return code, out.String()
	}

	code, out := run("holiday")
	assert.Zero(t, code)
	assert.Regexp(t, `^Warning: mind\\u202e this\n.*\n.* 1000 +a\\x1b\[2J .*\n.*dropped for lack of room: 17\n$`, out)
	code, out = run("broken")
	assert.Equal(t, 1, code)
	assert.Equal(t, `Warning: mind\u202e this`+"\n"+`error: no\x1b[2J\nway`+"\n", out)
}
