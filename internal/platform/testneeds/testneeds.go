// Package testneeds is for tests that need a program, or third-party data, which the repository does not have.
package testneeds

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Program returns the path of a program on PATH.
func Program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	check(t, err)
	return path
}

// Shared returns the path of a file in the folder "shared" beside the checkout at root.
func Shared(t *testing.T, root, name string) string {
	t.Helper()
	path := filepath.Join(root, "..", "shared", name)
	_, err := os.Stat(path)
	check(t, err)
	return path
}

// check skips the test on a contributor's machine. In CI it fails the test, because nobody would notice a skip.
func check(t *testing.T, missing error) {
	t.Helper()
	switch {
	case missing == nil:
	case os.Getenv("CI") == "true":
		t.Fatalf("with CI=true this test may not be skipped: %v", missing)
	default:
		t.Skip(missing)
	}
}
