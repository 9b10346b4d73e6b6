package inventory

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// The labels that name an object's application, in order of precedence.
const (
	NameLabel   = "app.kubernetes.io/name"
	PartOfLabel = "app.kubernetes.io/part-of"
	// InstanceLabel is used only if the object also has ComponentLabel.
	InstanceLabel  = "app.kubernetes.io/instance"
	ComponentLabel = "app.kubernetes.io/component"
	AppLabel       = "app"
)

func labelledApplication(labels map[string]string) string {
	instance := ""
	if labels[ComponentLabel] != "" {
		instance = labels[InstanceLabel]
	}
	return cmp.Or(labels[NameLabel], labels[PartOfLabel], instance, labels[AppLabel])
}

// applicationName turns a label's value, or a workload's name, into a valid object name.
func applicationName(value string) string {
	name := strings.ReplaceAll(strings.ToLower(value), "_", "-")
	if len(validation.IsDNS1123Subdomain(name)) > 0 { // A dot is next to a dash or another dot.
		return strings.ReplaceAll(name, ".", "-")
	}
	return name
}
