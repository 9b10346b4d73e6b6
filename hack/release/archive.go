package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"maps"
	"slices"
)

// tarOf writes no times and no owners, so that the same files always give the same archive.
func tarOf(files map[string][]byte, mode int64) ([]byte, error) {
	var (
		content bytes.Buffer
		err     error
	)
	archive := tar.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		err = errors.Join(err, archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(files[name]))}))
		_, writeErr := archive.Write(files[name])
		err = errors.Join(err, writeErr)
	}
	err = errors.Join(err, archive.Close())
	return content.Bytes(), err
}

func executablesOf(files map[string][]byte) ([]byte, error) {
	content, err := tarOf(files, 0o755)
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	_, writeErr := compressor.Write(content)
	err = errors.Join(err, writeErr, compressor.Close())
	return compressed.Bytes(), err
}
