package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "sigs.k8s.io/json"
)

func (s *Store[T]) List(ctx context.Context, internal *metainternalversion.ListOptions) (runtime.Object, error) {
	options, err := listOptions(internal)
	if err != nil {
		return nil, err
	}
	body, err := withOptions(s.request(ctx, http.MethodGet), options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	list, err := s.decodeList(kubejson.NewDecoderCaseSensitivePreserveInts(body))
	if err != nil {
		return nil, fmt.Errorf("reading the list of %s from kube-apiserver: %w", s.Resource(), err)
	}
	return list, nil
}

// decodeList decodes each item as it arrives, while kube-apiserver is still encoding the next.
func (s *Store[T]) decodeList(d kubejson.Decoder) (runtime.Object, error) {
	list := s.NewList()
	var items []runtime.Object
	decodeItem := func() error {
		item := s.newObject()
		items = append(items, item)
		defer unpack(item)
		return d.Decode(item)
	}
	err := eachMember(d, func() error {
		switch key, err := d.Token(); {
		case err != nil:
			return err
		case key == "items":
			return eachMember(d, decodeItem)
		case key == "metadata":
			return d.Decode(list.(metav1.ListMetaAccessor).GetListMeta())
		default:
			return d.Decode(new(json.RawMessage))
		}
	})
	return list, errors.Join(err, meta.SetList(list, items))
}

// eachMember calls read for each member of a JSON object or array. Truncated input is an error.
func eachMember(d kubejson.Decoder, read func() error) error {
	if opening, err := d.Token(); err != nil || opening == nil {
		return err
	}
	for d.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}
