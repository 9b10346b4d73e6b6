package change

import (
	"regexp"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A descriptor says what a change to a field means.
type descriptor struct {
	// pattern matches the kind, a space and the path. Its first capture group, if any, names the field.
	pattern  *regexp.Regexp
	noun     string
	class    v1alpha1.ChangeClass
	severity v1alpha1.Severity
	// public is whether the field's values may be shown to whoever may read the application.
	public bool
	// reference is whether the field names ConfigMaps or Secrets.
	reference bool
}

const (
	// custom stands for every kind that is not in inventory.Kinds.
	custom = "Custom"

	template  = `\w+ spec(?:\.jobTemplate\.spec)?\.template`
	container = template + `\.spec\.(?:initC|c)ontainers\[[^\]]+\]`

	low, medium, high = v1alpha1.SeverityLow, v1alpha1.SeverityMedium, v1alpha1.SeverityHigh
)

func field(pattern string) *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") }

// descriptors lists the fields that have a known meaning. Diff treats each as one value, and does not look inside it.
var descriptors = []descriptor{
	{pattern: field(`(?:Deployment|StatefulSet) spec\.replicas`), noun: "replicas", class: v1alpha1.ClassScaling, severity: medium, public: true},
	{pattern: field(container + `\.image`), noun: "image", class: v1alpha1.ClassDeployment, severity: medium, public: true},
	{pattern: field(`\w+ metadata\.labels\[helm\.sh/chart\]`), noun: "chart version", class: v1alpha1.ClassDeployment, severity: medium, public: true},
	{pattern: field(`(?:` + container + `|` + template + `\.spec)\.resources\.(requests|limits)`), noun: "resource", class: v1alpha1.ClassResources, severity: medium, public: true},
	{pattern: field(container + `\.ports`), noun: "ports", class: v1alpha1.ClassConfig, severity: low, public: true},
	{pattern: field(container + `\.env\[(.+)\]\.valueFrom\.(?:configMap|secret)KeyRef`), noun: "source of env", class: v1alpha1.ClassConfig, severity: medium, public: true, reference: true},
	{pattern: field(container + `\.env\[(.+)\]\.(?:name|value|valueFrom\.(?:field|resourceField|fileKey)Ref)`), noun: "env", class: v1alpha1.ClassConfig, severity: low},
	{pattern: field(container + `\.envFrom`), noun: "envFrom", class: v1alpha1.ClassConfig, severity: medium, public: true, reference: true},
	{pattern: field(template + `\.spec\.volumes\[(.+)\]\.(?:configMap|secret|projected)`), noun: "source of volume", class: v1alpha1.ClassConfig, severity: medium, public: true, reference: true},
	{pattern: field(template + `\.spec\.imagePullSecrets`), noun: "image pull secrets", class: v1alpha1.ClassConfig, severity: medium, public: true, reference: true},
	{pattern: field(`(?:ConfigMap|Secret) (?:data|binaryData)\[(.+)\]`), noun: "key", class: v1alpha1.ClassConfig, severity: low},
	{pattern: field(`Service spec\.(ports|type)`), class: v1alpha1.ClassConfig, severity: medium, public: true},
	{pattern: field(`Ingress spec\.(rules|defaultBackend)`), class: v1alpha1.ClassConfig, severity: medium, public: true},
	{pattern: field(`\w+Route spec\.(hostnames|parentRefs)`), class: v1alpha1.ClassConfig, severity: medium, public: true},
	// A route's rules can set or match headers, which may hold credentials.
	{pattern: field(`\w+Route spec\.(rules)`), class: v1alpha1.ClassConfig, severity: medium},
	{pattern: field(`PodDisruptionBudget spec\.(minAvailable|maxUnavailable|selector)`), class: v1alpha1.ClassConfig, severity: medium, public: true},
	{pattern: field(`Role(?:Binding)? (rules|subjects|roleRef)`), class: v1alpha1.ClassConfig, severity: medium},
	// Custom resources have no common schema, but most operators use these field names.
	{pattern: field(custom + ` spec\.(?:.+\.)?(replicas|instances)`), class: v1alpha1.ClassScaling, severity: medium, public: true},
	{pattern: field(custom + ` spec\.(?:.+\.)?(image|imageName|version)`), class: v1alpha1.ClassDeployment, severity: medium, public: true},
	{pattern: field(custom + ` spec\.(?:.+\.)?resources\.(requests|limits)`), noun: "resource", class: v1alpha1.ClassResources, severity: medium, public: true},
	{pattern: field(custom + ` spec\.(?:.+\.)?(env|ports?)`), class: v1alpha1.ClassConfig, severity: low},
}

var (
	inEnvironment = field(container + `\.env`)
	inTemplate    = field(template + `\..*`)
)

func isCustom(kind string) bool {
	_, listed := inventory.KindNamed(kind)
	return !listed
}

func named(kind string, difference Difference) (descriptor, bool) {
	if isCustom(kind) {
		kind = custom
	}
	text := kind + " " + difference.Path
	for _, d := range descriptors {
		if groups := d.pattern.FindStringSubmatch(text); groups != nil && !d.opens(difference) {
			if len(groups) > 1 && d.noun != "" {
				d.noun += " "
			}
			if len(groups) > 1 {
				d.noun += groups[1]
			}
			return d, true
		}
	}
	return descriptor{}, false
}

// unnamed describes a field that no descriptor names.
func unnamed(kind, path string, againstPlan bool) descriptor {
	d := descriptor{noun: path, class: v1alpha1.ClassResources, severity: medium}
	switch {
	case inEnvironment.MatchString(kind + " " + path):
		d.noun, d.class, d.severity = "order of env", v1alpha1.ClassConfig, low
	case inTemplate.MatchString(kind + " " + path):
		d.class = v1alpha1.ClassDeployment
	case againstPlan:
		d.class = v1alpha1.ClassDrift
	}
	return d
}
