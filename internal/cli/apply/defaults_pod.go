package apply

import (
	"cmp"
	_ "crypto/sha256" // The reference parser accepts only digests whose hash is linked in.
	_ "crypto/sha512"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func podDefaults(part any) {
	switch p := part.(type) {
	case *corev1.Pod:
		orNew(&p.Spec.EnableServiceLinks, corev1.DefaultEnableServiceLinks)
		for _, containers := range [][]corev1.Container{p.Spec.InitContainers, p.Spec.Containers} {
			for i := range containers {
				inherit(&containers[i].Resources.Requests, containers[i].Resources.Limits)
			}
		}
	case *corev1.PodSpec:
		or(&p.DNSPolicy, corev1.DNSClusterFirst)
		or(&p.RestartPolicy, corev1.RestartPolicyAlways)
		or(&p.SchedulerName, corev1.DefaultSchedulerName)
		orNew(&p.SecurityContext, corev1.PodSecurityContext{})
		orNew(&p.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
		p.ServiceAccountName = cmp.Or(p.ServiceAccountName, p.DeprecatedServiceAccount)
		p.DeprecatedServiceAccount = p.ServiceAccountName
	case *corev1.Container:
		or(&p.ImagePullPolicy, pullPolicy(p.Image))
		or(&p.TerminationMessagePath, corev1.TerminationMessagePathDefault)
		or(&p.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	case *corev1.ContainerPort:
		or(&p.Protocol, corev1.ProtocolTCP)
	case *corev1.Probe:
		or(&p.TimeoutSeconds, 1)
		or(&p.PeriodSeconds, 10)
		or(&p.SuccessThreshold, 1)
		or(&p.FailureThreshold, 3)
	case *corev1.HTTPGetAction:
		or(&p.Path, "/")
		or(&p.Scheme, corev1.URISchemeHTTP)
	case *corev1.GRPCAction:
		orNew(&p.Service, "")
	case *corev1.ObjectFieldSelector:
		or(&p.APIVersion, "v1")
	case *corev1.FileKeySelector:
		orNew(&p.Optional, false)
	case *corev1.ResourceList:
		for name, quantity := range *p {
			quantity.RoundUp(resource.Milli)
			(*p)[name] = quantity
		}
	}
}

// pullPolicy uses kube-apiserver's parser. Like kube-apiserver, it gives IfNotPresent to an invalid reference.
func pullPolicy(image string) corev1.PullPolicy {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return corev1.PullIfNotPresent
	}
	if tagged, ok := reference.TagNameOnly(named).(reference.Tagged); ok && tagged.Tag() == "latest" {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}

func volumeDefaults(part any) {
	switch p := part.(type) {
	case *corev1.VolumeSource:
		or(p, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	case *corev1.ConfigMapVolumeSource:
		orNew(&p.DefaultMode, corev1.ConfigMapVolumeSourceDefaultMode)
	case *corev1.SecretVolumeSource:
		orNew(&p.DefaultMode, corev1.SecretVolumeSourceDefaultMode)
	case *corev1.DownwardAPIVolumeSource:
		orNew(&p.DefaultMode, corev1.DownwardAPIVolumeSourceDefaultMode)
	case *corev1.ProjectedVolumeSource:
		orNew(&p.DefaultMode, corev1.ProjectedVolumeSourceDefaultMode)
	case *corev1.ServiceAccountTokenProjection:
		orNew(&p.ExpirationSeconds, 3600)
	case *corev1.HostPathVolumeSource:
		orNew(&p.Type, corev1.HostPathUnset)
	case *corev1.ImageVolumeSource:
		or(&p.PullPolicy, pullPolicy(p.Reference))
	case *corev1.PersistentVolumeClaim:
		p.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "PersistentVolumeClaim"}
		or(&p.Status.Phase, corev1.ClaimPending)
	case *corev1.PersistentVolumeClaimSpec:
		orNew(&p.VolumeMode, corev1.PersistentVolumeFilesystem)
	}
}
