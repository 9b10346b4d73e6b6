package main

import (
	"archive/tar"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPushedImageIsReproducibleAndItsEntrypointRuns(t *testing.T) {
	binary := []byte("#!/bin/sh\necho controllers version\n") // make test-readme packs the real ones.
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	r, platform := release{version: "1.2.3", registry: server.Listener.Addr().String() + "/telark"}, v1.Platform{OS: "linux", Architecture: runtime.GOARCH}
	build := func() (v1.Image, v1.Hash) {
		built, err := r.image("controllers", binary, platform)
		require.NoError(t, err)
		digest, err := built.Digest()
		require.NoError(t, err)
		return built, digest
	}
	built, digest := build()
	_, again := build()
	assert.Equal(t, digest, again)

	where, err := r.push("controllers", mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: built, Descriptor: v1.Descriptor{Platform: &platform}}))
	require.NoError(t, err)
	tag, err := name.NewTag(where)
	require.NoError(t, err)
	pulled, err := remote.Image(tag, remote.WithPlatform(platform))
	require.NoError(t, err)
	require.NoError(t, validate.Image(pulled))
	config, err := pulled.ConfigFile()
	require.NoError(t, err)
	assert.Equal(t, "65532:65532", config.Config.User)

	root, files := t.TempDir(), tar.NewReader(mutate.Extract(pulled))
	header, err := files.Next()
	require.NoError(t, err)
	content, err := io.ReadAll(files)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(root, header.Name), content, header.FileInfo().Mode()))
	said, err := exec.Command(filepath.Join(root, config.Config.Entrypoint[0]), "--version").CombinedOutput()
	require.NoError(t, err)
	assert.Contains(t, string(said), "controllers version")
}
