package render

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/telark/apiserver/internal/capability/ikanos"
)

// CheckName refuses a name that is valid for a Capability but not for its Service.
func CheckName(capability string) error {
	if faults := validation.IsDNS1035Label(capability); len(faults) > 0 {
		return fmt.Errorf("the name cannot be that of a Service, so create the Capability under another: %s", strings.Join(faults, "; "))
	}
	return nil
}

// ConfigMapName names the generated ConfigMap. Every other child has the Capability's own name.
func ConfigMapName(capability string) string { return capability + "-engine" }

// ImportsName names the user's ConfigMap that holds the imported files.
func ImportsName(capability string) string { return capability + "-imports" }

// SecretPrefix starts the name of every Secret that a Capability can bind.
func SecretPrefix(capability string) string { return capability + "-bind-" }

// SecretName names the user's Secret that holds a bound file.
func SecretName(capability string, file ikanos.File) string {
	return SecretPrefix(capability) + file.Parent()
}
