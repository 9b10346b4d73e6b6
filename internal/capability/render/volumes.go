package render

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/internal/capability/ikanos"
)

// volumes mounts each file by itself, so that no directory of the image is hidden.
func (in Input) volumes() (volumes []corev1.Volume, mounts []corev1.VolumeMount) {
	mount := func(volume string, files ...ikanos.File) {
		for _, file := range files {
			mounts = append(mounts, corev1.VolumeMount{Name: volume, MountPath: string(file), SubPath: file.Key(), ReadOnly: true})
		}
	}
	name := in.Capability.Name
	volumes = append(volumes, configMapVolume("spec", ConfigMapName(name)))
	mount("spec", ikanos.SpecFile, ikanos.ResilienceFile)
	if len(in.Spec.Imports) > 0 {
		volumes = append(volumes, configMapVolume("imports", ImportsName(name)))
		mount("imports", in.Spec.Imports...)
	}
	volumeOf := map[string]string{}
	for _, file := range in.Spec.Binds {
		secret := SecretName(name, file)
		if volumeOf[secret] == "" {
			volumeOf[secret] = fmt.Sprint("bind-", len(volumeOf))
			volumes = append(volumes, corev1.Volume{Name: volumeOf[secret], VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret}}})
		}
		mount(volumeOf[secret], file)
	}
	return volumes, mounts
}

func configMapVolume(volume, configMap string) corev1.Volume {
	return corev1.Volume{Name: volume, VolumeSource: corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: configMap}},
	}}
}
