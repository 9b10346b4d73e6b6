package report

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const (
	// reportKey is the report's key in its ConfigMap. The key also names the format: a PlanReport as gzipped JSON.
	reportKey       = "report.v1.json.gz"
	maxStoredBytes  = 900 << 10
	maxDecodedBytes = 32 << 20
)

// ErrDamaged means that a stored report cannot be read.
var ErrDamaged = errors.New("is damaged")

// encode drops as many rows as it must for the report to fit a ConfigMap.
func encode(r *v1beta1.PlanReport) ([]byte, error) {
	trim(r)
	stored, err := compress(r)
	if len(stored) > maxStoredBytes {
		// A stored report can have names of any length. Shorten those before any row goes.
		for i, row := range r.Violations {
			r.Violations[i] = bounded(row)
		}
		stored, err = compress(r)
	}
	for len(stored) > maxStoredBytes {
		if !shrink(r) {
			return nil, fmt.Errorf("the report of %s does not fit a ConfigMap", r.Name)
		}
		stored, err = compress(r)
	}
	return stored, err
}

func compress(content any) ([]byte, error) {
	var stored bytes.Buffer
	zipper := gzip.NewWriter(&stored)
	err := errors.Join(json.NewEncoder(zipper).Encode(content), zipper.Close())
	return stored.Bytes(), err
}

func decode(stored *corev1.ConfigMap) (*v1beta1.PlanReport, error) {
	r := &v1beta1.PlanReport{}
	unzipper, err := gzip.NewReader(bytes.NewReader(stored.BinaryData[reportKey]))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(unzipper, maxDecodedBytes)).Decode(r)
	}
	if err != nil {
		return nil, fmt.Errorf("the report in the ConfigMap %s %w: %w", stored.Name, ErrDamaged, err)
	}
	return r, nil
}
