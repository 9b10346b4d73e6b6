package refusal

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// PolicyName returns the name of an admission policy. It ends with ten digits of its spec's checksum.
func PolicyName(stem string, checksum [sha256.Size]byte) string {
	return fmt.Sprintf("telark-%s-%x", stem, checksum[:5])
}

// HashIn returns the digits at the end of a policy's name.
func HashIn(policyName string) string { return policyName[strings.LastIndex(policyName, "-")+1:] }

// denial is the text that kube-apiserver, or Kyverno, puts before a policy's message.
var denial = regexp.MustCompile(`(?:ValidatingAdmissionPolicy '|Policy )(telark-[-.a-z0-9]+-[0-9a-f]{10})(?:' with binding '[^']+' denied| failed:)`)

// PolicyIn returns the name of the policy whose denial a text quotes. It is empty unless the policy is Telark's.
func PolicyIn(text string) string {
	if match := denial.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
