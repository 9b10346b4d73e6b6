package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"sigs.k8s.io/yaml"
)

//go:embed csv.yaml
var base []byte

const skipRange = "olm.skipRange"

// newCSV returns a ClusterServiceVersion that installs nothing yet.
func newCSV() (*v1alpha1.ClusterServiceVersion, error) {
	var (
		csv   v1alpha1.ClusterServiceVersion
		chart struct{ Description, AppVersion, KubeVersion string }
	)
	content, err := os.ReadFile(filepath.Join(root, "charts", "telark", "Chart.yaml"))
	if err := errors.Join(err, yaml.Unmarshal(content, &chart), yaml.UnmarshalStrict(base, &csv)); err != nil {
		return nil, err
	}
	if csv.Spec.Version.Version, err = semver.Parse(chart.AppVersion); err != nil {
		return nil, fmt.Errorf("the chart's appVersion: %w", err)
	}
	oldest, err := semver.Parse(strings.TrimPrefix(chart.KubeVersion, ">="))
	if err != nil {
		return nil, fmt.Errorf("the chart's kubeVersion must be >=VERSION: %w", err)
	}
	csv.Name, csv.Spec.MinKubeVersion = packageName+".v"+chart.AppVersion, oldest.FinalizeVersion()
	csv.Annotations["description"] = chart.Description
	// A catalog holds one version, which replaces any that is older.
	csv.Annotations[skipRange] = "<" + chart.AppVersion
	return &csv, nil
}

// addExamples adds the examples from artifacts/examples.
// It changes their apiVersion to that of the CRD, because OLM's validators accept no other.
func (b *bundle) addExamples() error {
	var examples []object
	for _, name := range []string{"plan.yaml", "access.yaml"} {
		content, err := os.ReadFile(filepath.Join(root, "artifacts", "examples", name))
		if err != nil {
			return err
		}
		objects, err := decode(content)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for _, o := range objects {
			owned := b.csv.Spec.CustomResourceDefinitions.Owned
			if i := slices.IndexFunc(owned, func(crd v1alpha1.CRDDescription) bool { return crd.Kind == o.GetKind() }); i >= 0 {
				o.SetAPIVersion(o.GroupVersionKind().Group + "/" + owned[i].Version)
				o.SetNamespace("")
				examples = append(examples, o)
			}
		}
	}
	encoded, err := json.MarshalIndent(examples, "", "  ")
	b.csv.Annotations["alm-examples"] = string(encoded)
	return err
}
