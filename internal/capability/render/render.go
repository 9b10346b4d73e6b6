// Package render turns a Capability into the objects that run it. It has no client.
package render

import (
	"fmt"
	"unicode/utf8"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/capability/ikanos"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// Platform holds the settings that all Capabilities share.
type Platform struct {
	EngineImage, ClusterDomain, IngressClass, IngressDomain string
}

// Input is a valid Capability with all that it refers to.
type Input struct {
	Platform
	Capability *v1alpha3.Capability
	// Text is the spec as the engine gets it, and Spec is its structure.
	Text []byte
	Spec ikanos.Spec
	// Imported is the content of each of Spec.Imports.
	Imported map[ikanos.File][]byte
	// Class has every section filled in.
	Class *v1alpha3.CapabilityClass
}

// Children are a Capability's objects. The last two are nil unless the spec calls for them.
type Children struct {
	ConfigMap      *corev1.ConfigMap
	Deployment     *appsv1.Deployment
	Service        *corev1.Service
	Autoscaler     *autoscalingv2.HorizontalPodAutoscaler
	Ingress        *networkingv1.Ingress
	ServiceMonitor *unstructured.Unstructured
}

// Render returns the same objects for the same input.
func (in Input) Render() (Children, error) {
	settings := map[string]v1alpha3.Resilience{}
	for _, namespace := range in.Spec.Consumed {
		settings[namespace] = in.Class.Spec.Resilience
	}
	resilience, err := yaml.Marshal(settings)
	if err != nil {
		return Children{}, fmt.Errorf("the namespaces of capability.consumes: %w", err)
	}
	return Children{
		ConfigMap: in.configMap(resilience), Deployment: in.deployment(resilience), Service: in.service(),
		Autoscaler: in.autoscaler(), Ingress: in.ingress(), ServiceMonitor: in.serviceMonitor(),
	}, nil
}

func (in Input) configMap(resilience []byte) *corev1.ConfigMap {
	files := &corev1.ConfigMap{ObjectMeta: in.meta(), Data: map[string]string{ikanos.ResilienceFile.Key(): string(resilience)}}
	files.Name = ConfigMapName(in.Capability.Name)
	if utf8.Valid(in.Text) {
		files.Data[ikanos.SpecFile.Key()] = string(in.Text)
	} else { // The text is UTF-16, which the ConfigMap's data field would corrupt.
		files.BinaryData = map[string][]byte{ikanos.SpecFile.Key(): in.Text}
	}
	return files
}

// meta copies none of the Capability's labels and annotations.
// A GitOps tool would see its tracking labels on the child, and treat the child as its own.
func (in Input) meta() metav1.ObjectMeta {
	name := in.Capability.Name
	return metav1.ObjectMeta{
		Name: name, Namespace: in.Capability.Namespace,
		Labels:          map[string]string{v1alpha3.CapabilityLabel: name, "app.kubernetes.io/name": name},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(in.Capability, v1alpha3.GroupVersion.WithKind("Capability"))},
	}
}

// selector returns the pods' only label. Without a label such as app.kubernetes.io/name, a Capability's name cannot
// make its pods match another application's Service.
func (in Input) selector() map[string]string {
	return map[string]string{v1alpha3.CapabilityLabel: in.Capability.Name}
}
