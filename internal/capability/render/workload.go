package render

import (
	"crypto/sha256"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/telark/apiserver/internal/capability/ikanos"
)

// digestAnnotation restarts the pods when a mounted file changes. A subPath mount is never updated in a running pod.
const digestAnnotation = "naftiko.io/files-digest"

func (in Input) deployment(resilience []byte) *appsv1.Deployment {
	files := [][]byte{in.Text, resilience}
	for _, file := range in.Spec.Imports {
		files = append(files, in.Imported[file])
	}
	annotations := in.scrapeAnnotations()
	annotations[digestAnnotation] = digest(files)
	volumes, mounts := in.volumes()
	return &appsv1.Deployment{ObjectMeta: in.meta(), Spec: appsv1.DeploymentSpec{
		Replicas: new(in.Class.Spec.HPA.MinReplicas),
		Selector: &metav1.LabelSelector{MatchLabels: in.selector()},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: in.selector(), Annotations: annotations},
			Spec: corev1.PodSpec{
				AutomountServiceAccountToken: new(false),
				EnableServiceLinks:           new(false),
				SecurityContext:              in.podSecurity(),
				Containers:                   []corev1.Container{in.engine(mounts)},
				Volumes:                      volumes,
			},
		},
	}}
}

func digest(files [][]byte) string {
	var sums []byte
	for _, file := range files {
		sum := sha256.Sum256(file)
		sums = append(sums, sum[:]...)
	}
	return fmt.Sprintf("%x", sha256.Sum256(sums))
}

func (in Input) podSecurity() *corev1.PodSecurityContext {
	// Set a numeric user. The image's user may be root, or a name, which the kubelet cannot check against runAsNonRoot.
	security := &corev1.PodSecurityContext{
		RunAsNonRoot: new(true), RunAsUser: new(int64(65532)), RunAsGroup: new(int64(65532)),
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	if slices.ContainsFunc(in.Spec.Ports, func(p ikanos.Port) bool { return p.Number < 1024 }) {
		security.Sysctls = []corev1.Sysctl{{Name: "net.ipv4.ip_unprivileged_port_start", Value: "0"}}
	}
	return security
}

func (in Input) engine(mounts []corev1.VolumeMount) corev1.Container {
	resources := in.Class.Spec.Resources.DeepCopy()
	engine := corev1.Container{
		Name: "ikanos", Image: in.EngineImage, VolumeMounts: mounts,
		// Without a path, the engine looks for /app/ikanos.yaml and exits.
		Args:      []string{"serve", string(ikanos.SpecFile)},
		Resources: corev1.ResourceRequirements{Requests: resources.Requests, Limits: resources.Limits},
		Env: []corev1.EnvVar{
			{Name: "POD_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
			{Name: "OTEL_SERVICE_NAME", Value: in.Capability.Name},
			{Name: "OTEL_RESOURCE_ATTRIBUTES", Value: fmt.Sprintf(
				"k8s.namespace.name=%s,k8s.deployment.name=%s,k8s.pod.name=$(POD_NAME),naftiko.tier=%s", in.Capability.Namespace, in.Capability.Name, in.Class.Name)},
		},
		ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString(in.Spec.Main().Name)}}},
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
	for _, port := range in.Spec.Ports {
		engine.Ports = append(engine.Ports, corev1.ContainerPort{Name: port.Name, ContainerPort: port.Number})
	}
	return engine
}

func (in Input) autoscaler() *autoscalingv2.HorizontalPodAutoscaler {
	bounds := in.Class.Spec.HPA.DeepCopy()
	return &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: in.meta(), Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: in.Capability.Name},
		MinReplicas:    &bounds.MinReplicas, MaxReplicas: bounds.MaxReplicas,
		Metrics: []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
			Name:   corev1.ResourceCPU,
			Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: bounds.TargetCPUUtilizationPercentage},
		}}},
	}}
}
