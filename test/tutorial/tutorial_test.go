// Package tutorial runs the commands of docs/getting-started.md as they are written.
package tutorial

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/test/internal/sandboxtest"
)

const root = "../.."

var (
	shellBlock   = regexp.MustCompile("(?s)```sh\n(.*?)\n```")
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
)

// pattern matches output as the page shows it. Three dots stand for any text, and the width of columns is free.
func pattern(shown string) string {
	parts := strings.Split(shown, "...")
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(oneLine(part))
	}
	return "^" + strings.Join(parts, ".*") + "$"
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestEveryCommandPrintsWhatThePageShows(t *testing.T) {
	content, err := os.ReadFile(root + "/docs/getting-started.md")
	require.NoError(t, err)
	dir := t.TempDir()
	page := strings.ReplaceAll(string(content), "/tmp/telark", dir)
	setUp := shellBlock.FindAllStringSubmatch(page, -1)
	require.Len(t, setUp, 2, "one starts the sandbox, and one sets the environment")
	sandboxtest.RunUntilCleanup(t, root, setUp[0][1], dir)

	blocks := consoleBlock.FindAllStringSubmatch(page, -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		for _, step := range prompt.Split(block[1], -1)[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			cmd := exec.CommandContext(t.Context(), "bash", "-c", setUp[1][1]+"\n"+command)
			cmd.Dir, cmd.Env = root, append(os.Environ(), "KUBECACHEDIR="+filepath.Join(dir, "cache"), "KUBERC=off")
			output, err := cmd.CombinedOutput()
			require.Equal(t, strings.Contains(shown, "error: "), err != nil, "%s\n%s", command, output)
			require.Regexp(t, pattern(shown), oneLine(string(output)), command)
		}
	}
}
