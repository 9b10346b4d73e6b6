package store

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	jsoniter "github.com/json-iterator/go"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "sigs.k8s.io/json"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const streamBuffer = 64 << 10

// A stream is a list that goes from kube-apiserver to the client an item at a time, and so takes the memory of one item.
// Being a runtime.CacheableObject is how an object gets to write its own encoding. It can be encoded once.
type stream struct {
	// Object is an empty list of the kind.
	runtime.Object
	body io.ReadCloser
	// serve reads a stored item, and writes it as clients see it.
	serve func(*relay) error
	kind  string
}

var _ runtime.CacheableObject = stream{}

// A relay copies JSON without decoding it, which encoding/json cannot do in one pass. Both ends keep their first error.
type relay struct {
	from    *jsoniter.Iterator
	to      *bufio.Writer
	scratch []byte
}

// value returns the next value. The bytes last until the next call.
func (r *relay) value() []byte {
	r.scratch = r.from.SkipAndAppendBytes(r.scratch[:0])
	return r.scratch
}

func (r *relay) printf(format string, values ...any) { _, _ = fmt.Fprintf(r.to, format, values...) }

func (r *relay) eachField(read func(key string)) {
	r.from.ReadObjectCB(func(_ *jsoniter.Iterator, key string) bool {
		read(key)
		return r.from.Error == nil
	})
}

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
	r := &relay{from: jsoniter.Parse(jsoniter.ConfigDefault, l.body, streamBuffer), to: bufio.NewWriterSize(w, streamBuffer), scratch: []byte{}}
	listMeta := "{}"
	r.printf(`{"kind":%q,"apiVersion":%q,"items":[`, l.kind, v1beta1.GroupVersion)
	r.eachField(func(key string) {
		switch key {
		case "items":
			l.serveItems(r)
		case "metadata":
			listMeta = string(r.value())
		default:
			r.from.Skip()
		}
	})
	if r.from.Error != nil {
		return fmt.Errorf("reading a %s from kube-apiserver: %w", l.kind, r.from.Error)
	}
	r.printf("],\"metadata\":%s}\n", listMeta)
	return r.to.Flush()
}

func (l stream) serveItems(r *relay) {
	separator := ""
	r.from.ReadArrayCB(func(*jsoniter.Iterator) bool {
		r.printf("%s", separator)
		separator = ","
		if err := l.serve(r); err != nil && r.from.Error == nil {
			r.from.Error = err
		}
		return r.from.Error == nil
	})
}

// serveUndecoded passes the spec and the status on as they are stored.
func (s *Store[T]) serveUndecoded(r *relay) (err error) {
	r.printf(`{"kind":%q,"apiVersion":%q`, s.schema.CRD.Spec.Names.Kind, v1beta1.GroupVersion)
	r.eachField(func(key string) {
		switch key {
		case "metadata":
			err = serveMetadata(r)
		case "spec", "status":
			r.printf(",%q:%s", key, r.value())
		default:
			r.from.Skip()
		}
	})
	r.printf("}")
	return err
}

// serveMetadata does not decode the stored managedFields, which are most of the metadata and are never served.
func serveMetadata(r *relay) error {
	stored := []byte("{")
	r.eachField(func(key string) {
		if value := r.value(); key != "managedFields" {
			stored = fmt.Appendf(stored, "%q:%s,", key, value)
		}
	})
	var metadata metav1.ObjectMeta
	if err := json.Unmarshal(append(stored, `"managedFields":null}`...), &metadata); err != nil {
		return err
	}
	unpackMetadata(&metadata)
	served, err := json.Marshal(&metadata)
	r.printf(`,"metadata":%s`, served)
	return err
}

func (s *Store[T]) serveDecoded(r *relay) error {
	item := s.newObject()
	if err := kubejson.UnmarshalCaseSensitivePreserveInts(r.value(), item); err != nil {
		return err
	}
	s.unpack(item)
	item.GetObjectKind().SetGroupVersionKind(v1beta1.GroupVersion.WithKind(s.schema.CRD.Spec.Names.Kind))
	return json.NewEncoder(r.to).Encode(item)
}
