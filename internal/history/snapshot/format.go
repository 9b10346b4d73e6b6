package snapshot

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"slices"
)

// compressors is a pool of gzip writers. Each takes a megabyte, while most snapshots take a kilobyte.
// Having only two also limits how many large snapshots are in memory as JSON.
var compressors = func() chan *gzip.Writer {
	idle := make(chan *gzip.Writer, 2)
	for range cap(idle) {
		idle <- gzip.NewWriter(io.Discard)
	}
	return idle
}()

// Encode returns the bytes to store, without the parts.
func (s *Snapshot) Encode() ([]byte, error) {
	s.FormatVersion = cmp.Or(s.FormatVersion, formatVersion)
	return compress(func() ([]byte, error) {
		content, err := json.Marshal(s)
		size := len(content)
		for _, part := range s.Parts {
			size += len(part.content)
		}
		if size > maxBytes {
			return nil, ErrTooLarge
		}
		return content, err
	})
}

// compress asks for the content only once it has a compressor.
func compress(produce func() ([]byte, error)) ([]byte, error) {
	compressor := <-compressors
	defer func() {
		compressor.Reset(io.Discard) // Otherwise the pooled writer would keep the blob in memory.
		compressors <- compressor
	}()
	content, err := produce()
	if err != nil {
		return nil, err
	}
	var blob bytes.Buffer
	compressor.Reset(&blob)
	compressor.Comment = salt()
	_, err = compressor.Write(content)
	err = errors.Join(err, compressor.Close())
	return blob.Bytes(), err
}

func decompress(blob []byte, limit int) (io.Reader, error) {
	content, err := gzip.NewReader(bytes.NewReader(blob))
	return io.LimitReader(content, int64(limit)), err
}

// salt returns random text of a random length. A status shows digests and sizes to people who may not
// read the manifests. Without the salt, they could build the snapshot for a guessed value and compare.
func salt() string {
	text := rand.Text()
	for range mathrand.IntN(12) {
		text += rand.Text()
	}
	return text + rand.Text()[:mathrand.IntN(26)]
}

// Digest hashes a stored snapshot.
func Digest(blob []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(blob)) }

// Decode reads stored bytes, which must have the given digest. A snapshot with parts then needs Attach.
func Decode(blob []byte, digest string) (*Snapshot, error) {
	if actual := Digest(blob); actual != digest {
		return nil, fmt.Errorf("%w: its digest is %s, but %s was recorded", ErrCorrupt, actual, digest)
	}
	var s Snapshot
	content, err := decompress(blob, maxBytes)
	if err == nil {
		err = json.NewDecoder(content).Decode(&s)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	case s.FormatVersion < 1 || s.FormatVersion > formatVersion:
		return nil, fmt.Errorf("the snapshot has format %d, which needs a later release of Telark", s.FormatVersion)
	case slices.Contains(s.Manifests, nil):
		return nil, fmt.Errorf("%w: a manifest is empty", ErrCorrupt)
	}
	return &s, nil
}
