package render_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/evidence/render"
	"github.com/telark/apiserver/internal/platform/testneeds"
)

func TestTextStaysTextInChromium(t *testing.T) {
	chromium := testneeds.Program(t, "chromium")
	const hostile = `"'></title></td></style><img src=/loaded onerror="document.body.id='ran'"><script>document.body.id='ran'</script><!--`
	// The page's own policy would hide a fault in the escaping.
	unguarded := func(text string) string {
		return regexp.MustCompile(`<meta http-equiv=.*`).ReplaceAllString(written(t, render.Of(saying(t, text)).HTML), "")
	}
	page := unguarded(hostile)
	var loaded atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && r.URL.Path != "/favicon.ico" {
			loaded.Add(1)
		}
		_, _ = w.Write([]byte(page))
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 { // It does not start as root otherwise.
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	require.NoError(t, err)

	// Older releases leave angle brackets in an attribute's value as they are.
	withoutValues := regexp.MustCompile(` title="[^"]*"`).ReplaceAllString(string(dom), "")
	tags := regexp.MustCompile(`</?\w+`)
	assert.Equal(t, tags.FindAllString(unguarded("plain"), -1), tags.FindAllString(withoutValues, -1))
	assert.Contains(t, string(dom), "<h1>"+strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(hostile)+"</h1>")
	assert.Contains(t, string(dom), "<body>", "no script has marked it")
	assert.Zero(t, loaded.Load())
}
