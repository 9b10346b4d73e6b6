package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	kubejson "sigs.k8s.io/json"

	"github.com/telark/apiserver/pkg/registry/internal/limit"
)

// List streams compact JSON. Any other form holds its share of the memory for lists until the request ends, because
// the response is sent from that memory.
func (s *Store[T]) List(ctx context.Context, internal *metainternalversion.ListOptions) (runtime.Object, error) {
	options, err := listOptions(internal)
	if err != nil {
		return nil, err
	}
	if limit.CanStream(ctx) {
		return s.stream(ctx, options)
	}
	share := s.backend.Lists.Share(ctx)
	defer context.AfterFunc(ctx, share.Release) // Deferred, because ctx may end while the share still grows.
	for {
		list, err := s.fetch(ctx, options, share)
		switch {
		case errors.Is(err, limit.ErrCrowded):
			err = share.Wait(ctx)
		case errors.Is(err, limit.ErrTooLarge):
			// The last item is incomplete, and the one before leaves room for what follows the items.
			err = shorten(options, int64(meta.LenList(list))-2)
		default:
			return list, err
		}
		if err != nil {
			return nil, err
		}
	}
}

// paged reports whether there is a shorter page to ask for.
func paged(options *metav1.ListOptions) bool {
	return options.Limit > 1 || options.Limit == 1 && options.ResourceVersion == "0"
}

// shorten asks for a page of fewer items. A client that sets a limit must accept fewer, and continue for the rest.
func shorten(options *metav1.ListOptions, items int64) error {
	if !paged(options) {
		return apierrors.NewRequestEntityTooLargeError("the list is too large for one response; set a limit, or use kubectl's --chunk-size")
	}
	options.Limit = max(1, min(items, options.Limit-1))
	if options.ResourceVersion == "0" {
		// kube-apiserver ignores the limit for this version, which stands for any. The latest is one of those.
		options.ResourceVersion, options.ResourceVersionMatch = "", ""
	}
	return nil
}

// fetch reads a list from kube-apiserver. With an error it may return the items that it has read.
func (s *Store[T]) fetch(ctx context.Context, options *metav1.ListOptions, share *limit.Share) (runtime.Object, error) {
	body, err := withOptions(s.request(ctx, http.MethodGet), options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	maxBytes := int64(limit.ListBytes)
	if paged(options) {
		maxBytes = limit.PageBytes
	}
	list, err := s.decodeList(kubejson.NewDecoderCaseSensitivePreserveInts(share.Reader(body, maxBytes)))
	if err != nil {
		err = fmt.Errorf("reading the list of %s from kube-apiserver: %w", s.Resource(), err)
	}
	return list, err
}

// decodeList decodes each item as it arrives, while kube-apiserver is still encoding the next.
func (s *Store[T]) decodeList(d kubejson.Decoder) (runtime.Object, error) {
	list := s.NewList()
	var items []runtime.Object
	decodeItem := func() error {
		item := s.newObject()
		items = append(items, item)
		defer s.unpack(item)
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
