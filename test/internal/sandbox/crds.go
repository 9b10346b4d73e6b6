package sandbox

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// InstallCRDs applies the files and directories in a list like PATH, and waits until clients can find their resources.
func (s *Sandbox) InstallCRDs(ctx context.Context, paths string) error {
	apply := []string{"apply", "--kubeconfig", s.Kubeconfig, "--server-side", "--recursive", "--output=name"}
	for _, path := range filepath.SplitList(paths) {
		apply = append(apply, "--filename", path)
	}
	applied, err := s.output(ctx, s.tools["kubectl"], apply...)
	if err != nil {
		return err
	}
	// Discovery lists a resource some time after its CRD is established.
	return await(ctx, "discovery to list the CRDs", func(ctx context.Context) error {
		listed, err := s.output(ctx, s.tools["kubectl"], "api-resources", "--kubeconfig", s.Kubeconfig, "--output=name")
		if err != nil {
			return err
		}
		resources := strings.Fields(listed)
		for object := range strings.FieldsSeq(applied) {
			name, isCRD := strings.CutPrefix(object, "customresourcedefinition.apiextensions.k8s.io/")
			if isCRD && !slices.Contains(resources, name) {
				return fmt.Errorf("%s is not listed", name)
			}
		}
		return nil
	})
}
