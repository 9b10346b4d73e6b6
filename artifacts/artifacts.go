// Package artifacts embeds the generated CRDs, so that their schemas are the one place where
// limits, defaults and printer columns are declared.
package artifacts

import "embed"

// CRDs holds one file for each kind, in the directory crds.
//
//go:embed crds/*.yaml
var CRDs embed.FS
