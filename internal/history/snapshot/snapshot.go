// Package snapshot defines how an application's manifests are stored. A snapshot is gzipped JSON in which the values of
// Secrets are masked. An encrypted field has the complete Secrets. Large objects are stored apart, as parts.
package snapshot

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

const (
	// Format 1 has no parts and no release.
	formatVersion = 2
	// MaxManifestBytes limits the total size of an application's manifests.
	// That limits the memory that a snapshot or a rollback takes.
	MaxManifestBytes = 16 << 20
	// maxBytes bounds a snapshot and its parts before compression. It leaves room for escapes, and for the sealed Secrets.
	maxBytes = 2 * MaxManifestBytes
	// TooLarge is the reason that a condition gives for ErrTooLarge.
	TooLarge = "TooLarge"
	// Mask stands for each value of a Secret.
	Mask = "***"
)

// ErrCorrupt means that the stored bytes are not the ones that were written.
var ErrCorrupt = errors.New("the snapshot is corrupt")

// ErrTooLarge means that no snapshot can be taken until the application shrinks.
var ErrTooLarge = fmt.Errorf("the application's manifests take more than %d MiB; split it with labels", MaxManifestBytes>>20)

// Snapshot is a copy of the manifests of one installation at one generation.
type Snapshot struct {
	FormatVersion int       `json:"formatVersion"`
	Application   string    `json:"application"`
	Namespace     string    `json:"namespace"`
	Release       string    `json:"release,omitempty"`
	Generation    int64     `json:"generation"`
	TakenAt       time.Time `json:"takenAt"`
	// Manifests holds the objects, with the values of Secrets masked. Attach adds those that are stored apart.
	Manifests []*unstructured.Unstructured `json:"manifests"`
	// Owners describes, by namespace/Kind/name, the owner of each object that an operator writes.
	Owners map[string]string `json:"owners,omitempty"`
	// Writers has the field managers of each object, by namespace/Kind/name.
	Writers map[string][]inventory.Writer `json:"writers,omitempty"`
	// Addresses has those that were chosen for Services, by namespace/Kind/name.
	Addresses map[string]*inventory.Addresses `json:"addresses,omitempty"`
	// Sealed is the JSON list of the Secrets that are not parts, encrypted with AES-256-GCM. KeyID names the key.
	Sealed []byte `json:"sealed,omitempty"`
	KeyID  string `json:"keyID,omitempty"`
	// Parts lists the objects that are stored apart. Seal makes at most MaxParts.
	Parts    []Part `json:"parts,omitempty"`
	MaxParts int    `json:"-"`
}
