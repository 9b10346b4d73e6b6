package snapshotstore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/telark/apiserver/internal/history/snapshot"
)

const (
	configType types.MediaType = "application/vnd.telark.snapshot.config.v1+json"
	layerType  types.MediaType = "application/vnd.telark.snapshot.v1.json+gzip"
	// tagPrefix marks Telark's tags, so that a sweep never deletes anything else in the repository.
	tagPrefix = "snapshot-"
	// maxLayerBytes bounds what a registry can make us read.
	maxLayerBytes = 128 << 20
)

// OCI keeps each blob as a tagged artifact with one layer.
type OCI struct {
	Repository name.Repository
	// Access returns the credentials and the transport. It is called for each operation, so that they can be rotated.
	Access func(context.Context) ([]remote.Option, error)
}

var _ Store = OCI{}

func (o OCI) Prefix() string { return "oci://" + o.Repository.Name() + ":" + tagPrefix }

func (o OCI) tag(key string) name.Tag { return o.Repository.Tag(tagPrefix + key) }

func (o OCI) options(ctx context.Context) ([]remote.Option, error) {
	access, err := o.Access(ctx)
	return append(access, remote.WithContext(ctx), remote.WithUserAgent("telark"),
		remote.WithRetryBackoff(remote.Backoff{Duration: 100 * time.Millisecond, Factor: 3, Jitter: 0.1, Steps: 3})), err
}

func (o OCI) Put(ctx context.Context, key string, blob []byte) error {
	options, err := o.options(ctx)
	if err != nil {
		return err
	}
	artifact, err := mutate.AppendLayers(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), configType), static.NewLayer(blob, layerType))
	if err != nil {
		return err
	}
	return remote.Write(o.tag(key), artifact, options...)
}

func (o OCI) Get(ctx context.Context, key string) ([]byte, error) {
	options, err := o.options(ctx)
	if err != nil {
		return nil, err
	}
	artifact, err := remote.Image(o.tag(key), options...)
	if err != nil {
		return nil, orNotFound(err)
	}
	layers, err := artifact.Layers()
	if err != nil || len(layers) != 1 {
		return nil, errors.Join(fmt.Errorf("%w: it does not have one layer", snapshot.ErrCorrupt), err)
	}
	content, err := layers[0].Compressed()
	if err != nil {
		return nil, orNotFound(err)
	}
	defer func() { _ = content.Close() }()
	blob, err := io.ReadAll(io.LimitReader(content, maxLayerBytes))
	// The library has no error type for a digest mismatch.
	if err != nil && strings.Contains(err.Error(), "error verifying") {
		return nil, fmt.Errorf("%w: %w", snapshot.ErrCorrupt, err)
	}
	return blob, err
}

func (o OCI) Keys(ctx context.Context) ([]string, error) {
	options, err := o.options(ctx)
	if err != nil {
		return nil, err
	}
	tags, err := remote.List(o.Repository, options...)
	if answered(err, http.StatusNotFound) { // Nothing has been pushed yet.
		return nil, nil
	}
	var keys []string
	for _, tag := range tags {
		if key, ours := strings.CutPrefix(tag, tagPrefix); ours {
			keys = append(keys, key)
		}
	}
	return keys, err
}

func answered(err error, codes ...int) bool {
	answer, ok := errors.AsType[*transport.Error](err)
	return ok && slices.Contains(codes, answer.StatusCode)
}

func orNotFound(err error) error {
	if answered(err, http.StatusNotFound) {
		return ErrNotFound
	}
	return err
}
