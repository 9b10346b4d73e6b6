package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/manifests"
	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/validation"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const committed = root + "/artifacts/olm"

func objectsIn(t *testing.T, patterns ...string) (all []object) {
	t.Helper()
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			require.NoError(t, err)
			objects, err := decode(content)
			require.NoError(t, err, path)
			all = append(all, objects...)
		}
	}
	return all
}

// acceptedWarnings matches what the project has none of, and the kinds that nobody writes from scratch.
const acceptedWarnings = `csv.Spec.Icon not specified|` +
	`Kind=(Application|Category|Passkey|Session|TelarkConfig): provided API should have an example`

func TestTheBundlePassesOLMsValidators(t *testing.T) {
	loaded, err := manifests.GetBundleFromDir(committed + "/bundle")
	require.NoError(t, err)
	group, err := typed[operatorsv1.OperatorGroup](find(objectsIn(t, committed+"/install.yaml"), "OperatorGroup", packageName))
	require.NoError(t, err)

	// Of the others, one pulls the images, and the rest are deprecated or for another format.
	validators := append(interfaces.Validators{
		validation.ObjectValidator, validation.OperatorGroupValidator, validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator,
		validation.StandardCategoriesValidator, validation.AlphaDeprecatedAPIsValidator, validation.GoodPracticesValidator,
	}, validation.DefaultBundleValidators...)
	results := validators.Validate(append(loaded.ObjectsToValidate(), group)...)
	require.NotEmpty(t, results)
	for _, result := range results {
		assert.Empty(t, result.Errors, result.Name)
		for _, warning := range result.Warnings {
			assert.Regexp(t, acceptedWarnings, warning.Error())
		}
	}
}

func TestCRDsAndOLMObjectsPassTheReferenceSchema(t *testing.T) {
	page, err := os.ReadFile(root + "/../shared/reference/operator-resources.txt")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skipf("this test reads a third party's schema from ../shared/reference, beside the checkout: %v", err)
	}
	require.NoError(t, err)
	_, text, _ := strings.Cut(string(page), "\nJSON Schema\n")
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	require.NoError(t, err)
	const url = "urn:reference"
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	require.NoError(t, compiler.AddResource(url, document))

	// The schema's root does not refer to these.
	specs := map[string]string{
		"CustomResourceDefinition": "CRDSpec", "ClusterServiceVersion": "CSVSpec", "CatalogSource": "CatalogSourceSpec",
		"OperatorGroup": "OperatorGroupSpec", "Subscription": "SubscriptionSpec",
	}
	objects := objectsIn(t, root+"/artifacts/crds/*.yaml", committed+"/bundle/manifests/*.yaml", committed+"/install.yaml")
	for kind, definition := range specs {
		whole, spec, checked := compiler.MustCompile(url), compiler.MustCompile(url+"#/$defs/"+definition), 0
		for _, o := range objects {
			if o.GetKind() == kind {
				assert.NoError(t, whole.Validate(o.Object), fileName(o))
				assert.NoError(t, spec.Validate(o.Object["spec"]), fileName(o))
				checked++
			}
		}
		assert.NotZero(t, checked, kind)
	}
}
