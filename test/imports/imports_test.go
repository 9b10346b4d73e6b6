// Package imports checks the direction of imports that docs/architecture.md describes.
package imports

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/telark/apiserver/"

// tiers lists the domains from the top down. A package may import its own domain, and those of lower tiers.
// A domain is one or more directories, with everything below them.
var tiers = [][]string{
	{
		"internal/apiserver pkg/registry cmd/apiserver", "internal/controller cmd/controllers", "internal/cli cmd/kubectl-telark",
		"internal/consoleserver cmd/console", "internal/capability cmd/capabilities",
	},
	{"internal/console"},
	{"internal/rollback", "internal/evidence", "internal/validation", "internal/gitops/client", "internal/preflight"},
	{"internal/insight"},
	{"internal/freeze", "internal/history", "internal/access"},
	{"internal/inventory"},
	{"internal/gitops/marks", "internal/platform"},
	{"pkg/apis"},
}

// pure lists the directories whose packages decide without reading or writing a cluster.
var pure = strings.Fields(`
	internal/access internal/insight internal/inventory internal/validation internal/gitops/marks
	internal/rollback/handover internal/rollback/helmrecord internal/rollback/state
	internal/freeze/approval internal/freeze/calendar internal/freeze/category internal/freeze/exception internal/freeze/forecast
	internal/freeze/kyverno internal/freeze/policy internal/freeze/refusal internal/freeze/scope internal/freeze/window
	internal/history/change internal/history/fairshare internal/history/installation internal/history/snapshot
	internal/cli/apply internal/cli/lint internal/cli/manifest
	internal/platform/safetext internal/platform/settings internal/platform/timetext pkg/apis`)

func isClient(pkg string) bool {
	return within(pkg, "sigs.k8s.io/controller-runtime") || within(pkg, "k8s.io/client-go") && pkg != "k8s.io/client-go/kubernetes/scheme"
}

func within(pkg string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return pkg == dir || strings.HasPrefix(pkg, dir+"/") })
}

func placeOf(pkg string) (tier int, domain string) {
	for tier, domains := range tiers {
		for _, domain := range domains {
			if within(pkg, strings.Fields(domain)...) {
				return tier, domain
			}
		}
	}
	return -1, ""
}

// A graph has the imports of this module's packages only. The CEL evaluator in k8s.io/apiserver imports
// client-go, so following other modules would make no package pure.
type graph map[string][]string

func load(t *testing.T) graph {
	cmd := exec.CommandContext(t.Context(), "go", "list", "-json=ImportPath,Imports,Dir", "./cmd/...", "./internal/...", "./pkg/...")
	cmd.Dir, cmd.Stderr = "../..", os.Stderr
	out, err := cmd.Output()
	require.NoError(t, err)
	g := graph{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg struct {
			ImportPath, Dir string
			Imports         []string
		}
		require.NoError(t, decoder.Decode(&pkg))
		// go test reuses a cached result until a directory that the test itself has read changes.
		for _, dir := range []string{pkg.Dir, filepath.Dir(pkg.Dir)} {
			_, err := os.ReadDir(dir)
			require.NoError(t, err)
		}
		for i, imported := range pkg.Imports {
			pkg.Imports[i] = strings.TrimPrefix(imported, module)
		}
		g[strings.TrimPrefix(pkg.ImportPath, module)] = pkg.Imports
	}
	return g
}

// chainTo returns the shortest chain of imports from a package to one that is forbidden, or nil.
func (g graph) chainTo(from string, forbidden func(string) bool) []string {
	seen := map[string]bool{}
	for queue := [][]string{{from}}; len(queue) > 0; queue = queue[1:] {
		for _, imported := range g[queue[0][len(queue[0])-1]] {
			chain := append(slices.Clone(queue[0]), imported)
			if forbidden(imported) {
				return chain
			}
			if !seen[imported] {
				seen[imported], queue = true, append(queue, chain)
			}
		}
	}
	return nil
}

func (g graph) violations() (found []string) {
	for _, pkg := range slices.Sorted(maps.Keys(g)) {
		tier, domain := placeOf(pkg)
		if domain == "" {
			found = append(found, "in no domain: "+pkg)
			continue
		}
		if chain := g.chainTo(pkg, func(imported string) bool {
			theirTier, theirDomain := placeOf(imported)
			return theirDomain != "" && theirDomain != domain && theirTier <= tier
		}); chain != nil {
			found = append(found, "wrong direction: "+strings.Join(chain, " -> "))
		}
		if chain := g.chainTo(pkg, isClient); chain != nil && within(pkg, pure...) {
			found = append(found, "not pure: "+strings.Join(chain, " -> "))
		}
	}
	return found
}

func TestImportsRunOneWayAndPurePackagesReachNoClient(t *testing.T) {
	g := load(t)
	for _, violation := range g.violations() {
		t.Error(violation)
	}
	for _, dir := range pure {
		assert.DirExists(t, "../../"+dir, "a package that has moved would no longer be checked")
	}
}

func TestEachKindOfViolationIsReportedWithItsChain(t *testing.T) {
	assert.Equal(t, []string{
		"wrong direction: internal/cli -> pkg/registry",
		"not pure: internal/freeze/policy -> internal/platform/manager -> sigs.k8s.io/controller-runtime/pkg/client",
		"wrong direction: internal/freeze/verdict -> internal/history/change",
		"in no domain: internal/util",
	}, graph{
		"internal/cli":              {"internal/freeze/policy", "pkg/registry"},
		"internal/freeze/policy":    {"internal/platform/manager", "k8s.io/client-go/kubernetes/scheme"},
		"internal/freeze/verdict":   {"internal/history/change"},
		"internal/platform/manager": {"sigs.k8s.io/controller-runtime/pkg/client"},
		"internal/util":             nil,
	}.violations())
}
