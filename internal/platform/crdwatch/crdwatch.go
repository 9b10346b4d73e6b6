// Package crdwatch follows whether a custom kind is installed, so that no restart is needed when that changes.
package crdwatch

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
)

// While runs start in a goroutine each time that a resource's CRD appears, with a context that ends when the CRD
// goes. It returns when ctx ends.
func While(ctx context.Context, client metadata.Interface, resource schema.GroupResource, start func(context.Context)) {
	crds := apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")
	informer := metadatainformer.NewFilteredMetadataInformer(client, crds, "", 0, nil, func(options *metav1.ListOptions) {
		options.FieldSelector = "metadata.name=" + resource.String()
	}).Informer()
	stop := func() {}
	// That fails only for an informer that has stopped.
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(any) {
			var installed context.Context
			installed, stop = context.WithCancel(ctx)
			go start(installed)
		},
		DeleteFunc: func(any) { stop() },
	})
	informer.RunWithContext(ctx)
}
