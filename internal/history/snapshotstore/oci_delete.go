package snapshotstore

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

const restoreTagTimeout = 5 * time.Second

// Delete removes the tag and then the manifest, because Artifact Registry refuses to delete a manifest that has a tag.
// Other registries refuse to delete a tag, or delete the manifest with it, so the manifest's answer decides.
func (o OCI) Delete(ctx context.Context, key string) error {
	options, err := o.options(ctx)
	if err != nil {
		return err
	}
	manifest, err := remote.Get(o.tag(key), options...)
	if answered(err, http.StatusNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	tagErr := remote.Delete(o.tag(key), options...)
	if tagErr != nil && !refused(tagErr) && !answered(tagErr, http.StatusNotFound) {
		return tagErr
	}
	err = remote.Delete(o.Repository.Digest(manifest.Digest.String()), options...)
	switch {
	case err == nil, answered(err, http.StatusNotFound):
		return nil
	case tagErr == nil && answered(err, http.StatusMethodNotAllowed):
		return nil // The registry deletes only tags, and collects what has none.
	case tagErr == nil:
		if tagErr = o.restoreTag(ctx, key, manifest); tagErr != nil {
			return fmt.Errorf("%s stays in the registry without its tag: %w", manifest.Digest, errors.Join(err, tagErr))
		}
	}
	if refused(err) {
		return fmt.Errorf("%w: %w", ErrDeleteForbidden, err)
	}
	return err
}

// restoreTag lets a later sweep find a manifest that could not be deleted. It outlasts ctx, which may be why.
func (o OCI) restoreTag(ctx context.Context, key string, manifest *remote.Descriptor) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTagTimeout)
	defer cancel()
	options, err := o.options(ctx)
	if err != nil {
		return err
	}
	return remote.Tag(o.tag(key), bareManifest(manifest.Manifest), options...)
}

// A bareManifest is pushed without its layers, which the registry still has.
type bareManifest []byte

func (m bareManifest) RawManifest() ([]byte, error)      { return m, nil }
func (bareManifest) MediaType() (types.MediaType, error) { return types.OCIManifestSchema1, nil }

// refused reports whether trying again is useless, for lack of support or permission, or for a rule of immutability.
func refused(err error) bool {
	return answered(err, http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusMethodNotAllowed,
		http.StatusPreconditionFailed, http.StatusNotImplemented)
}
