// Package refusal writes the text of a plan's refusal, and reads it back. Flux and Argo CD keep only
// that text in their status, so the writer and the parser must agree.
package refusal

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/telark/apiserver/internal/platform/safetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Message is what a policy says about a write that it forbids.
type Message struct {
	Plan string
	Rule v1alpha1.TemplateID
	// Refuses names the forbidden writes, such as "deleting objects".
	Refuses string
	// Until says when the plan ends.
	Until string
	// Description is the plan's, where teams put their runbook.
	Description string
	// Audit is true if the policy only warns.
	Audit bool
}

func (m Message) String() string {
	verb := "refuses"
	if m.Audit {
		verb = "is in audit mode, but would refuse"
	}
	text := fmt.Sprintf("Telark protection plan %q %s %s (rule %s) until %s.", m.Plan, verb, m.Refuses, m.Rule, m.Until)
	// A policy's message must be one line.
	if description := strings.Join(strings.Fields(m.Description), " "); description != "" {
		text += ` Its description: "` + makesToolsDelete.ReplaceAllString(safetext.Safe(description), "unchangeable") + `".`
	}
	return text + " For details, run: kubectl telark status"
}

// When told to force, a GitOps tool answers an error with this word by deleting the object.
var makesToolsDelete = regexp.MustCompile(`(?i)immutable`)

// DryRun is a plan's refusal of the dry-run that Flux sends before each write.
type DryRun struct {
	Plan   string
	Rule   v1alpha1.TemplateID
	Object v1alpha1.ResourceRef
}

var dryRunFailure = regexp.MustCompile(`(\w+)/([-a-z0-9]+)/(\S+) dry-run failed.*? denied (?:the )?request: .*?Telark protection plan "([-.a-z0-9]+)" refuses .*?\(rule ([-a-z]+)\)`)

// DryRunIn returns the refusal that one of Flux's error messages quotes, or the zero DryRun.
func DryRunIn(text string) DryRun {
	parts := dryRunFailure.FindStringSubmatch(text)
	if parts == nil {
		return DryRun{}
	}
	return DryRun{
		Object: v1alpha1.ResourceRef{Kind: parts[1], Namespace: parts[2], Name: parts[3]},
		Plan:   parts[4],
		Rule:   v1alpha1.TemplateID(parts[5]),
	}
}
