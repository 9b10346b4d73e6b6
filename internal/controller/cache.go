package controller

import (
	"errors"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/evidence/journalstore"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/platform/managed"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// cacheOptions selects only Telark's own objects. Discovery has informers of its own for the rest.
func cacheOptions(namespace string) (cache.Options, error) {
	rendered := labels.SelectorFromSet(managed.Labels(nil))
	segments, ledgerErr := labels.Parse(authorlog.Label)
	journal, journalErr := labels.Parse(journalstore.Label)
	return cache.Options{
		DefaultNamespaces: map[string]cache.Config{namespace: {}},
		DefaultTransform:  cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&admissionv1.ValidatingAdmissionPolicy{}:        {Label: rendered},
			&admissionv1.ValidatingAdmissionPolicyBinding{}: {Label: rendered},
			&v1alpha1.Application{}:                         {Transform: appcache.Pack},
			&rbacv1.ClusterRole{}:                           {Field: fields.OneTermEqualSelector("metadata.name", policyOwner)},
			&corev1.ConfigMap{}:                             {Label: segments},
			&corev1.Secret{}:                                {Label: journal},
		},
	}, errors.Join(ledgerErr, journalErr)
}
