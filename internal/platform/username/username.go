// Package username has the spellings of user names that are Telark's own, such as namespace/name for a service account.
package username

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
)

// SessionPrefix comes before the name of a User who has signed in to the shared console.
const SessionPrefix = "telark:"

// Expand returns the Kubernetes user name of a service account that is written as namespace/name.
// It leaves any other name as it is, including one that merely contains a slash, such as a URL or an ARN.
func Expand(name string) string {
	namespace, account, _ := strings.Cut(name, "/")
	if len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Subdomain(account)) > 0 {
		return name
	}
	return serviceaccount.MakeUsername(namespace, account)
}

// Readings returns the names, and also the user name of each that can be read as a service account.
func Readings(names []string) []string {
	var readings []string
	for _, name := range names {
		readings = append(readings, name)
		if expanded := Expand(name); expanded != name {
			readings = append(readings, expanded)
		}
	}
	return readings
}
