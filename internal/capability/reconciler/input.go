package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/capability/ikanos"
	"github.com/telark/apiserver/internal/capability/render"
	"github.com/telark/apiserver/internal/capability/tier"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// gather reads and checks all that a Capability refers to.
func (r *reconciler) gather(ctx context.Context, capability *v1alpha3.Capability) (in render.Input, err error) {
	in = render.Input{Platform: r.platform, Capability: capability}
	if err := render.CheckName(capability.Name); err != nil {
		return in, fault{reasonInvalidName, err}
	}
	if in.Text, err = r.specText(ctx, capability); err != nil {
		return in, err
	}
	in.Spec, err = ikanos.Parse(in.Text, nil)
	if err == nil || in.Spec.Display != "" {
		capability.Status.Label = fmt.Sprintf("%.200s", in.Spec.Display)
	}
	if err == nil && capability.Spec.SpecRef == nil && (in.Spec.Display == "" || in.Spec.Description == "") {
		err = errors.New("an inline spec needs info.display and info.description")
	}
	if err != nil {
		return in, fault{reasonInvalidSpec, err}
	}
	if in.Imported, err = r.imports(ctx, capability, in.Spec.Imports); err != nil {
		return in, err
	}
	if in.Spec, err = ikanos.Parse(in.Text, in.Imported); err != nil {
		return in, fault{reasonInvalidSpec, err}
	}
	if err := r.checkBinds(ctx, capability, in.Spec.Binds); err != nil {
		return in, err
	}
	var classes v1alpha3.CapabilityClassList
	err = r.cache.List(ctx, &classes)
	in.Class = tier.Resolve(cmp.Or(in.Spec.Tier, capability.Labels[v1alpha3.TierLabel]), classes.Items)
	return in, err
}

func (r *reconciler) specText(ctx context.Context, capability *v1alpha3.Capability) ([]byte, error) {
	ref, inline := capability.Spec.SpecRef, len(capability.Spec.Inline) > 0
	switch {
	case ref == nil && inline:
		return ikanos.FromInline(capability.Spec)
	case ref == nil:
		return nil, faultf(reasonInvalidSpec, "spec has neither a specRef nor an inline spec; give one")
	case inline:
		return nil, faultf(reasonInvalidSpec, "spec has both a specRef and inline fields; keep one of them")
	case len(validation.IsDNS1123Subdomain(ref.ConfigMap)) > 0:
		return nil, faultf(reasonInvalidSpec, "spec.specRef.configMap %q is not the name of a ConfigMap", ref.ConfigMap)
	case ref.ConfigMap == render.ConfigMapName(capability.Name):
		return nil, faultf(reasonInvalidSpec, "spec.specRef.configMap %q is the name of the generated ConfigMap; use another", ref.ConfigMap)
	}
	source := &corev1.ConfigMap{}
	if err := r.read(ctx, capability, "ConfigMap", ref.ConfigMap, source); err != nil {
		return nil, err
	}
	return valueOf(source, cmp.Or(ref.Key, ikanos.SpecFile.Key()))
}

func (r *reconciler) imports(ctx context.Context, capability *v1alpha3.Capability, files []ikanos.File) (map[ikanos.File][]byte, error) {
	if len(files) == 0 {
		return nil, nil
	}
	source := &corev1.ConfigMap{}
	if err := r.read(ctx, capability, "ConfigMap", render.ImportsName(capability.Name), source); err != nil {
		return nil, err
	}
	contents := map[ikanos.File][]byte{}
	for _, file := range files {
		content, err := valueOf(source, file.Key())
		if err != nil {
			return nil, err
		}
		contents[file] = content
	}
	return contents, nil
}

func (r *reconciler) checkBinds(ctx context.Context, capability *v1alpha3.Capability, files []ikanos.File) error {
	for _, file := range files {
		secret := &corev1.Secret{}
		if err := r.read(ctx, capability, "Secret", render.SecretName(capability.Name, file), secret); err != nil {
			return err
		}
		if _, found := secret.Data[file.Key()]; !found {
			return faultf(reasonMissingSource, "Secret %q has no key %q", secret.Name, file.Key())
		}
	}
	return nil
}

func (r *reconciler) read(ctx context.Context, capability *v1alpha3.Capability, kind, name string, into client.Object) error {
	err := r.live.Get(ctx, client.ObjectKey{Namespace: capability.Namespace, Name: name}, into)
	if apierrors.IsNotFound(err) {
		return faultf(reasonMissingSource, "%s %q does not exist in the namespace %s", kind, name, capability.Namespace)
	}
	return err
}

func valueOf(source *corev1.ConfigMap, key string) ([]byte, error) {
	if text, found := source.Data[key]; found {
		return []byte(text), nil
	}
	if binary, found := source.BinaryData[key]; found {
		return binary, nil
	}
	return nil, faultf(reasonMissingSource, "ConfigMap %q has no key %q", source.Name, key)
}
