package rollback

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/helmrecord"
)

const helmKey = "release"

var errNoHelmRecord = errors.New("the release has no record")

// A helmStorage is the Secrets, or the ConfigMaps, in which Helm keeps a release.
type helmStorage struct {
	client                   client.Client
	kind, namespace, release string
	revisions                []helmrecord.Revision
}

func findHelmStorage(ctx context.Context, c client.Client, release helmRelease) (helmStorage, error) {
	for _, namespace := range []string{release.fluxNamespace, release.namespace} {
		for _, kind := range []string{inventory.Secret, inventory.ConfigMap} {
			if namespace == "" {
				continue
			}
			list := &metav1.PartialObjectMetadataList{}
			list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind(kind + "List"))
			if err := c.List(ctx, list, client.InNamespace(namespace), client.MatchingLabels(helmrecord.Selector(release.name))); err != nil {
				return helmStorage{}, err
			}
			s := helmStorage{c, kind, namespace, release.name, helmrecord.Revisions(release.name, list.Items)}
			if len(s.revisions) == 0 {
				continue
			}
			// Flux's namespace may have a release of the same name that deploys elsewhere.
			if _, latest, err := s.load(ctx, s.revisions[0].Number); err != nil || latest.Namespace == release.namespace {
				return s, err
			}
		}
	}
	return helmStorage{}, errNoHelmRecord
}

func (s helmStorage) object(number int) client.Object {
	meta := metav1.ObjectMeta{Namespace: s.namespace, Name: helmrecord.ObjectName(s.release, number)}
	if s.kind == inventory.ConfigMap {
		return &corev1.ConfigMap{ObjectMeta: meta}
	}
	return &corev1.Secret{ObjectMeta: meta, Type: inventory.HelmReleaseType}
}

func (s helmStorage) load(ctx context.Context, number int) (client.Object, *helmrecord.Record, error) {
	obj := s.object(number)
	if err := s.client.Get(ctx, client.ObjectKeyFromObject(obj), obj); err != nil {
		return nil, nil, err
	}
	var text []byte
	switch stored := obj.(type) {
	case *corev1.Secret:
		text = stored.Data[helmKey]
	case *corev1.ConfigMap:
		text = []byte(stored.Data[helmKey])
	}
	record, err := helmrecord.Decode(text)
	return obj, record, err
}

func fill(obj client.Object, record *helmrecord.Record) error {
	text, err := record.Encode()
	switch stored := obj.(type) {
	case *corev1.Secret:
		stored.Data = map[string][]byte{helmKey: text}
	case *corev1.ConfigMap:
		stored.Data = map[string]string{helmKey: string(text)}
	}
	return err
}

// add stores a revision, and then supersedes the earlier ones, so that the release always has a deployed one.
// Creating it fails if a Helm command has taken the number meanwhile, which is Helm's own lock.
func (s helmStorage) add(ctx context.Context, revised *helmrecord.Revised) error {
	if revised.Labels != nil {
		obj := s.object(revised.Record.Version)
		obj.SetLabels(revised.Labels)
		if err := fill(obj, revised.Record); err != nil {
			return err
		}
		if err := s.client.Create(ctx, obj); err != nil {
			return err
		}
	}
	for _, revision := range s.revisions {
		if revision.Status == helmrecord.Deployed && revision.Number < revised.Record.Version {
			if err := s.supersede(ctx, revision.Number); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s helmStorage) supersede(ctx context.Context, number int) error {
	obj, record, err := s.load(ctx, number)
	if err != nil {
		return err
	}
	record.Info["status"] = helmrecord.Superseded
	obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{"status": helmrecord.Superseded}))
	if err := fill(obj, record); err != nil {
		return err
	}
	return s.client.Update(ctx, obj)
}
