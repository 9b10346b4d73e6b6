package cli

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const reconnectDelay = time.Second

// follow prints the items, and then each new one. After an outage it lists again, so it misses nothing that the
// histories still have.
func (f *feed) follow(ctx context.Context, items []feedItem, version string) error {
	stream := f.out.Stream(feedHeader)
	err, warned := f.printStreamed(stream, items), false
	for ; f.out.Err() == nil; time.Sleep(reconnectDelay) {
		if err == nil {
			warned, err = false, f.watchFrom(ctx, stream, version)
		}
		if apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) {
			return err
		}
		if err != nil && !warned {
			f.errOut.Linef("%s the feed is interrupted, and will catch up: %s", terminal.Yellow.Of("Warning:"), err)
			warned = true
		}
		items, version, err = f.list(ctx)
		err = errors.Join(err, f.printStreamed(stream, items))
	}
	return f.out.Err()
}

// watchFrom returns nil when the server ends the watch.
func (f *feed) watchFrom(ctx context.Context, stream *terminal.Stream, version string) error {
	client, err := f.telark()
	if err != nil {
		return err
	}
	events, err := client.Get().Namespace(f.namespace).Resource(applications).Param("watch", "true").Param("resourceVersion", version).Watch(ctx)
	if err != nil {
		return err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		if app, ok := event.Object.(*v1beta1.Application); ok {
			if err := f.printStreamed(stream, f.news(app)); err != nil {
				return err
			}
		}
	}
	return nil
}

// printStreamed prints one document for each item, as kubectl get --watch does.
func (f *feed) printStreamed(stream *terminal.Stream, items []feedItem) error {
	if f.output.format == "" {
		stream.Add(feedRows(items))
		return f.out.Err()
	}
	for _, item := range items {
		if f.output.format == "yaml" {
			f.out.Linef("---")
		}
		if err := f.output.print(f.out, item, nil); err != nil {
			return err
		}
	}
	return nil
}
