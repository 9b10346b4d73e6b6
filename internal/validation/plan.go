package validation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/freeze/category"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Cluster is the cluster state that a plan is validated against.
type Cluster struct {
	ReleaseNamespace   string
	ExcludedNamespaces []string
	Categories         category.Catalog
}

// Plan returns what is wrong with a plan's spec, beyond what its schema finds.
func Plan(spec *v1alpha1.ProtectionPlanSpec, cluster Cluster) field.ErrorList {
	path := field.NewPath("spec")
	errs := append(scope(path.Child("scope"), spec.Scope, cluster), Params(spec)...)
	if spec.TimeRange != nil {
		errs = append(errs, timeRange(path.Child("timeRange"), *spec.TimeRange)...)
	}
	if spec.Recurrence != nil {
		errs = append(errs, recurrence(path.Child("recurrence"), spec)...)
	}
	if spec.EnvironmentRef != "" {
		errs = append(errs, categoryRef(path.Child("environmentRef"), spec.EnvironmentRef, v1alpha1.CategoryScopePlanEnvironments, cluster)...)
	}
	for i, ref := range spec.TagRefs {
		errs = append(errs, categoryRef(path.Child("tagRefs").Index(i), ref, v1alpha1.CategoryScopePlanTags, cluster)...)
	}
	if spec.ApprovalMode == v1alpha1.ApprovalModeAutomatic && category.IsProduction(spec.EnvironmentRef) {
		errs = append(errs, field.Invalid(path.Child("approvalMode"), spec.ApprovalMode,
			`Production always needs approval; set "required" or leave the field out`))
	}
	if spec.Exemptions != nil {
		errs = append(errs, serviceAccounts(path.Child("exemptions", "serviceAccounts"), spec.Exemptions.ServiceAccounts)...)
	}
	errs = append(errs, quorum(path, spec)...)
	if spec.BreakGlass != nil {
		errs = append(errs, breakGlass(path.Child("breakGlass"), spec.BreakGlass)...)
	}
	if len(errs) == 0 {
		if err := policy.CheckRenderable(spec); err != nil {
			errs = append(errs, field.Forbidden(path, err.Error()))
		}
	}
	return errs
}

// Params returns what is wrong with the parameters of a plan's templates.
func Params(spec *v1alpha1.ProtectionPlanSpec) (errs field.ErrorList) {
	for i, listed := range spec.Policies {
		errs = append(errs, params(field.NewPath("spec", "policies").Index(i).Child("params"), listed)...)
	}
	return errs
}

// PlanName refuses a name that contains "immutable".
// Refusals quote the name, and that word can make GitOps tools delete the object.
func PlanName(name string) field.ErrorList {
	if !strings.Contains(name, "immutable") {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath("metadata", "name"), name,
		"every refusal names the plan, and that word in a refusal can make GitOps tools delete the object and create it anew; choose another name")}
}

var kindShape = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

func scope(path *field.Path, s v1alpha1.PlanScope, cluster Cluster) field.ErrorList {
	var errs field.ErrorList
	for i, namespace := range s.Namespaces {
		at := path.Child("namespaces").Index(i)
		switch {
		case namespace == cluster.ReleaseNamespace:
			errs = append(errs, field.Invalid(at, namespace, "Telark's own namespace cannot be frozen"))
		case slices.Contains(cluster.ExcludedNamespaces, namespace):
			errs = append(errs, field.Invalid(at, namespace,
				"is excluded by spec.excludedNamespaces of the TelarkConfig, which lists "+quoted(cluster.ExcludedNamespaces)))
		case len(validation.IsDNS1123Label(namespace)) > 0:
			errs = append(errs, field.Invalid(at, namespace, "must be a namespace's name: at most 63 lower-case letters, digits and -, with no wildcard"))
		}
	}
	errs = append(errs, namespaceSelector(path.Child("namespaceSelector"), s.NamespaceSelector)...)
	for i, name := range s.ApplicationRefs {
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			errs = append(errs, field.Invalid(path.Child("applicationRefs").Index(i), name, "must be an Application's name, as kubectl get tapp lists it"))
		}
	}
	if s.Exclusions == nil {
		return errs
	}
	for i, name := range s.Exclusions.Kinds {
		errs = append(errs, kind(path.Child("exclusions", "kinds").Index(i), name)...)
	}
	for i, ref := range s.Exclusions.Resources {
		errs = append(errs, kind(path.Child("exclusions", "resources").Index(i).Child("kind"), ref.Kind)...)
	}
	return errs
}

func namespaceSelector(path *field.Path, s *metav1.LabelSelector) field.ErrorList {
	const maxTerms, maxValues = 20, 500
	if s == nil {
		return nil
	}
	values := 0
	for _, e := range s.MatchExpressions {
		values += len(e.Values)
	}
	if len(s.MatchLabels)+len(s.MatchExpressions) > maxTerms || values > maxValues {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, fmt.Sprintf("may have at most %d terms, with %d values in all", maxTerms, maxValues))}
	}
	return metavalidation.ValidateLabelSelector(s, metavalidation.LabelSelectorValidationOptions{}, path)
}

func kind(path *field.Path, name string) field.ErrorList {
	if kindShape.MatchString(name) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, name, "must be a kind as a manifest spells it, such as ConfigMap")}
}

var tagShape = regexp.MustCompile(`^\w[\w.-]*$`)

func params(path *field.Path, policy v1alpha1.PlanPolicy) field.ErrorList {
	var given v1alpha1.PolicyParams
	if policy.Params != nil {
		given = *policy.Params
	}
	var errs field.ErrorList
	for _, param := range []struct {
		name           string
		template       v1alpha1.TemplateID
		given, missing bool
	}{
		{"imagePatterns", v1alpha1.BlockImageTypes, given.ImagePatterns != nil, len(given.ImagePatterns) == 0},
		{"tags", v1alpha1.BlockImageTags, given.Tags != nil, len(given.Tags) == 0},
		{"includeAutoscalers", v1alpha1.BlockReplicaScaling, given.IncludeAutoscalers != nil, false},
	} {
		switch own := param.template == policy.TemplateID; {
		case own && param.missing:
			errs = append(errs, field.Required(path.Child(param.name), fmt.Sprintf("%s needs at least one", param.template)))
		case !own && param.given:
			errs = append(errs, field.Forbidden(path.Child(param.name), fmt.Sprintf("only %s takes this param", param.template)))
		}
	}
	for i, tag := range given.Tags {
		if !tagShape.MatchString(tag) {
			errs = append(errs, field.Invalid(path.Child("tags").Index(i), tag,
				"must be an image tag: letters, digits, _, . and -; for a pattern use block-image-types"))
		}
	}
	return errs
}

func categoryRef(path *field.Path, ref string, scope v1alpha1.CategoryScope, cluster Cluster) field.ErrorList {
	if _, ok := cluster.Categories.Find(scope, ref); ok {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, ref, cluster.Categories.Names(scope))}
}

func serviceAccounts(path *field.Path, accounts []string) field.ErrorList {
	var errs field.ErrorList
	for i, account := range accounts {
		namespace, name, _ := strings.Cut(account, "/")
		if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
			errs = append(errs, field.Invalid(path.Index(i), account, "must be namespace/name, such as ci/deployer"))
		}
	}
	return errs
}
