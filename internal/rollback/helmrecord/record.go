package helmrecord

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
)

// maxBytes bounds a record once it is decompressed. Stored, it has at most a megabyte.
const maxBytes = 32 << 20

// ErrUnreadable does not say why, because a decoder's error could quote a value.
var ErrUnreadable = errors.New("one of its records is not in the format of Helm 3 and 4")

// A Record is one revision as Helm stores it.
type Record struct {
	Namespace string `json:"namespace"`
	Manifest  string `json:"manifest"`
	Version   int    `json:"version"`
	// Info has the status, the description and the times.
	Info map[string]any `json:"info"`

	// stored has every field, so that the chart, the values and whatever a later Helm adds are copied as they are.
	stored map[string]json.RawMessage
}

// Decode reads the key "release" of Helm's Secret or ConfigMap.
func Decode(text []byte) (*Record, error) {
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)))
	if err != nil {
		return nil, ErrUnreadable
	}
	content, err := io.ReadAll(io.LimitReader(unzipped, maxBytes))
	var r Record
	if err != nil || json.Unmarshal(content, &r) != nil || json.Unmarshal(content, &r.stored) != nil || r.Info == nil {
		return nil, ErrUnreadable
	}
	return &r, nil
}

// Encode is the reverse of Decode.
func (r *Record) Encode() ([]byte, error) {
	fields := map[string]any{}
	for name, value := range r.stored {
		fields[name] = value
	}
	fields["namespace"], fields["manifest"], fields["version"], fields["info"] = r.Namespace, r.Manifest, r.Version, r.Info
	var zipped bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&zipped, gzip.BestCompression) // The level is valid.
	err := errors.Join(json.NewEncoder(zipper).Encode(fields), zipper.Close())
	return base64.StdEncoding.AppendEncode(nil, zipped.Bytes()), err
}
