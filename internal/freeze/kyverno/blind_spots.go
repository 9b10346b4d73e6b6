package kyverno

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/telark/apiserver/internal/freeze/policy"
)

// WebhookConfiguration names the configuration in which Kyverno keeps a webhook for each policy.
const WebhookConfiguration = "kyverno-resource-validating-webhook-cfg"

// Setup is what decides, besides a policy, whether Kyverno refuses a write.
type Setup struct {
	// ConfigMaps are those in Kyverno's namespace. The name of its own depends on its Helm release.
	ConfigMaps []corev1.ConfigMap
	Exceptions []PolicyException
	Webhooks   []admissionv1.ValidatingWebhook
}

// BlindSpots lists the settings by which Kyverno would admit writes that one of the policies refuses.
// A probe cannot find them, because they apply to other writes.
func (s Setup) BlindSpots(policies []policy.Rendered) []string {
	var found []string
	for _, rendered := range policies {
		if !rendered.Denies() {
			continue // Telark records what an audit finds without Kyverno.
		}
		for _, config := range s.ConfigMaps {
			found = slices.Concat(found, filtersOf(rendered, config.Data), exclusionsIn(config.Data), selectorsOf(rendered, config.Data))
		}
		name := rendered.Policy.Name
		for _, exception := range s.Exceptions {
			if slices.Contains(exception.Spec.PolicyRefs, PolicyRef{Kind: "ValidatingPolicy", Name: name}) {
				found = append(found, "the PolicyException "+exception.Namespace+"/"+exception.Name)
			}
		}
		if slices.ContainsFunc(s.Webhooks, func(w admissionv1.ValidatingWebhook) bool {
			return strings.HasSuffix(w.Name, "-ignore-finegrained-"+name)
		}) {
			found = append(found, "forceFailurePolicyIgnore")
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// exclusionsIn returns the settings that exempt writers whom plans do not.
func exclusionsIn(config map[string]string) (found []string) {
	for _, key := range []string{"excludeUsernames", "excludeGroups", "excludeRoles", "excludeClusterRoles"} {
		for name := range strings.SplitSeq(config[key], ",") {
			name = strings.TrimSpace(name)
			// An entry that starts with "!" takes someone out of the exclusions.
			if name != "" && !strings.HasPrefix(name, "!") && name != "system:nodes" && !policy.IsKubernetes(name) {
				found = append(found, fmt.Sprintf("%q in %s", name, key))
			}
		}
	}
	if conditions := strings.TrimSpace(config["matchConditions"]); conditions != "" && conditions != "[]" {
		found = append(found, "matchConditions")
	}
	return found
}

// selectorsOf returns the selectors that Kyverno adds to its webhooks, if a write in the scope can fail them.
func selectorsOf(rendered policy.Rendered, config map[string]string) (found []string) {
	var webhooks struct{ NamespaceSelector, ObjectSelector metav1.LabelSelector }
	if json.Unmarshal([]byte(config["webhooks"]), &webhooks) != nil {
		return nil // Kyverno ignores it too.
	}
	if len(webhooks.ObjectSelector.MatchLabels)+len(webhooks.ObjectSelector.MatchExpressions) > 0 {
		found = append(found, "webhooks.objectSelector")
	}
	selector, err := metav1.LabelSelectorAsSelector(&webhooks.NamespaceSelector)
	if err != nil {
		return found
	}
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		leftOut := func(namespace string) bool {
			return !requirement.Matches(labels.Set{corev1.LabelMetadataName: namespace})
		}
		// Any label but the name can be changed, and Kyverno would not see that write either.
		if requirement.Key() != corev1.LabelMetadataName || slices.ContainsFunc(rendered.Scope.Named(), leftOut) {
			found = append(found, fmt.Sprintf("%q in webhooks.namespaceSelector", requirement.String()))
		}
	}
	return found
}
