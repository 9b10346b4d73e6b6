package pods

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/telark/apiserver/internal/inventory"
)

// Configuration has, for each ConfigMap and Secret that a rollback writes, the keys that change. Nil means all keys.
type Configuration map[inventory.Local]sets.Set[string]

// readings names the changed objects that pods read. Kubernetes never updates the environment or a subPath
// mount of a running container. It does update other mounted files.
type readings struct {
	changed          Configuration
	atStart, mounted sets.Set[string]
}

// Reads reports whether the workload's pods read any of the configuration.
func (w Workload) Reads(changed Configuration) bool {
	r := w.readings(changed)
	return r.atStart.Len()+r.mounted.Len() > 0
}

func (w Workload) readings(changed Configuration) readings {
	r, pod := readings{changed, sets.New[string](), sets.New[string]()}, w.template.Spec
	for _, container := range pod.InitContainers {
		r.container(container, pod.Volumes, container.RestartPolicy == nil)
	}
	for _, container := range pod.Containers {
		r.container(container, pod.Volumes, false)
	}
	return r
}

func (r readings) container(container corev1.Container, volumes []corev1.Volume, runsOnce bool) {
	for _, source := range container.EnvFrom {
		if ref := source.ConfigMapRef; ref != nil {
			r.add(r.atStart, inventory.ConfigMap, ref.Name, nil)
		}
		if ref := source.SecretRef; ref != nil {
			r.add(r.atStart, inventory.Secret, ref.Name, nil)
		}
	}
	for _, variable := range container.Env {
		switch from := variable.ValueFrom; {
		case from == nil:
		case from.ConfigMapKeyRef != nil:
			r.add(r.atStart, inventory.ConfigMap, from.ConfigMapKeyRef.Name, []corev1.KeyToPath{{Key: from.ConfigMapKeyRef.Key}})
		case from.SecretKeyRef != nil:
			r.add(r.atStart, inventory.Secret, from.SecretKeyRef.Name, []corev1.KeyToPath{{Key: from.SecretKeyRef.Key}})
		}
	}
	for _, mount := range container.VolumeMounts {
		into := r.mounted
		if runsOnce || mount.SubPath != "" || mount.SubPathExpr != "" {
			into = r.atStart
		}
		if i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }); i >= 0 {
			r.volume(into, volumes[i])
		}
	}
}

func (r readings) volume(into sets.Set[string], volume corev1.Volume) {
	switch {
	case volume.ConfigMap != nil:
		r.add(into, inventory.ConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Items)
	case volume.Secret != nil:
		r.add(into, inventory.Secret, volume.Secret.SecretName, volume.Secret.Items)
	case volume.Projected != nil:
		for _, source := range volume.Projected.Sources {
			if source.ConfigMap != nil {
				r.add(into, inventory.ConfigMap, source.ConfigMap.Name, source.ConfigMap.Items)
			}
			if source.Secret != nil {
				r.add(into, inventory.Secret, source.Secret.Name, source.Secret.Items)
			}
		}
	}
}

// add notes an object if one of the items changes. No items means all of them.
func (r readings) add(into sets.Set[string], kind, name string, items []corev1.KeyToPath) {
	keys, changes := r.changed[inventory.Local{Kind: kind, Name: name}]
	if changes && (keys == nil || len(items) == 0 || slices.ContainsFunc(items, func(item corev1.KeyToPath) bool { return keys.Has(item.Key) })) {
		into.Insert(kind + "/" + name)
	}
}

// Some joins the first few names.
func Some(names []string) string {
	const most = 3
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and others"
	}
	return strings.Join(names, ", ")
}
