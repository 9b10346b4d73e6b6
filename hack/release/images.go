package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func (r release) images() error {
	platforms, err := r.chosenFrom(clusterPlatforms)
	if err != nil {
		return err
	}
	indexes := map[string]v1.ImageIndex{}
	for _, p := range platforms {
		binaries, err := r.compile(p, programs...)
		if err != nil {
			return err
		}
		for program, binary := range binaries {
			platform := v1.Platform{OS: p.system, Architecture: p.architecture}
			built, err := r.image(program, binary, platform)
			if err != nil {
				return err
			}
			if indexes[program] == nil {
				indexes[program] = empty.Index
			}
			indexes[program] = mutate.AppendManifests(indexes[program], mutate.IndexAddendum{Add: built, Descriptor: v1.Descriptor{Platform: &platform}})
		}
	}
	publish := r.push
	if r.registry == "" {
		publish = r.save
	}
	for _, program := range programs {
		where, err := publish(program, indexes[program])
		if err != nil {
			return err
		}
		digest, err := indexes[program].Digest()
		if err != nil {
			return err
		}
		fmt.Println(where, digest)
	}
	return nil
}

// image builds an image that contains only the program. The programs are statically linked.
// Those that need public root CAs embed them.
func (r release) image(program string, binary []byte, platform v1.Platform) (v1.Image, error) {
	content, err := executablesOf(map[string][]byte{program: binary})
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	base, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/" + program}, User: "65532:65532", Labels: map[string]string{"org.opencontainers.image.version": r.version}},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

func (r release) push(program string, index v1.ImageIndex) (string, error) {
	tag, err := name.NewTag(r.registry+"/"+program+":"+r.version, name.StrictValidation)
	if err != nil {
		return "", fmt.Errorf("REGISTRY must be host/path: %w", err)
	}
	return tag.String(), remote.WriteIndex(tag, index, remote.WithAuthFromKeychain(authn.DefaultKeychain))
}

// save writes an OCI archive, which containerd, Podman, skopeo and Docker load.
func (r release) save(program string, index v1.ImageIndex) (string, error) {
	dir, err := os.MkdirTemp("", "telark-image-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if _, err := layout.Write(dir, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: index, Descriptor: v1.Descriptor{Annotations: map[string]string{
		"org.opencontainers.image.ref.name": r.version,
		// This is the chart's default image name.
		"io.containerd.image.name": "localhost/telark/" + program + ":" + r.version,
	}}})); err != nil {
		return "", err
	}
	files := map[string][]byte{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(filepath.Join(dir, path))
		}
		return err
	}); err != nil {
		return "", err
	}
	content, err := tarOf(files, 0o644)
	if err != nil {
		return "", err
	}
	path := filepath.Join(out, fmt.Sprintf("telark-%s_%s_image.tar", program, r.version))
	return path, os.WriteFile(path, content, 0o644)
}
