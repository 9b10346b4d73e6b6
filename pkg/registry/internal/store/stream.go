package store

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "sigs.k8s.io/json"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// A stream is a list that goes from kube-apiserver to the client an item at a time, and so takes the memory of one item.
// Being a runtime.CacheableObject is how an object gets to write its own encoding. It can be encoded once.
type stream struct {
	// Object is an empty list of the kind.
	runtime.Object
	body io.ReadCloser
	// serve reads a stored item, and writes it as clients see it.
	serve func(from kubejson.Decoder, to *bufio.Writer) error
	kind  string
}

var _ runtime.CacheableObject = stream{}

func (s *Store[T]) stream(ctx context.Context, options *metav1.ListOptions) (runtime.Object, error) {
	body, err := withOptions(s.request(ctx, http.MethodGet), options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	list := stream{Object: s.NewList(), body: body, serve: s.serveUndecoded, kind: s.schema.CRD.Spec.Names.ListKind}
	if s.strategy.Conceal != nil {
		list.serve = s.serveDecoded
	}
	return list, nil
}

func (l stream) GetObject() runtime.Object { return l.Object }

// CacheEncode leaves the JSON unfinished after an error, so that no client takes a part of the list for the whole.
func (l stream) CacheEncode(_ runtime.Identifier, _ func(runtime.Object, io.Writer) error, w io.Writer) error {
	defer func() { _ = l.body.Close() }()
	from, to := kubejson.NewDecoderCaseSensitivePreserveInts(l.body), bufio.NewWriterSize(w, 32<<10)
	listMeta, separator := json.RawMessage("{}"), ""
	// The writer keeps its first error, which Flush returns.
	_, _ = fmt.Fprintf(to, `{"kind":%q,"apiVersion":%q,"items":[`, l.kind, v1beta1.GroupVersion)
	err := eachPart(from, &listMeta, func() error {
		_, _ = to.WriteString(separator)
		separator = ","
		return l.serve(from, to)
	})
	if err != nil {
		return fmt.Errorf("reading a %s from kube-apiserver: %w", l.kind, err)
	}
	_, _ = fmt.Fprintf(to, "],\"metadata\":%s}\n", listMeta)
	return to.Flush()
}

// serveUndecoded passes the spec and the status on as they are stored.
func (s *Store[T]) serveUndecoded(from kubejson.Decoder, to *bufio.Writer) error {
	var item struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     json.RawMessage   `json:"spec"`
		Status   json.RawMessage   `json:"status"`
	}
	if err := from.Decode(&item); err != nil {
		return err
	}
	unpackMetadata(&item.Metadata)
	metadata, err := json.Marshal(&item.Metadata)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintf(to, `{"kind":%q,"apiVersion":%q,"metadata":%s`, s.schema.CRD.Spec.Names.Kind, v1beta1.GroupVersion, metadata)
	if item.Spec != nil {
		_, _ = fmt.Fprintf(to, `,"spec":%s`, item.Spec)
	}
	if item.Status != nil {
		_, _ = fmt.Fprintf(to, `,"status":%s`, item.Status)
	}
	return to.WriteByte('}')
}

func (s *Store[T]) serveDecoded(from kubejson.Decoder, to *bufio.Writer) error {
	item := s.newObject()
	if err := from.Decode(item); err != nil {
		return err
	}
	s.unpack(item)
	item.GetObjectKind().SetGroupVersionKind(v1beta1.GroupVersion.WithKind(s.schema.CRD.Spec.Names.Kind))
	return json.NewEncoder(to).Encode(item)
}
