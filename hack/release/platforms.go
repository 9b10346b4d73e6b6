package main

import "fmt"

type platform struct{ system, architecture string }

func (p platform) String() string { return p.system + "/" + p.architecture }

var (
	clusterPlatforms = []platform{{"linux", "amd64"}, {"linux", "arm64"}}
	pluginPlatforms  = []platform{{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}}
)

// chosenFrom returns those of the supported platforms that the release is built for.
func (r release) chosenFrom(supported []platform) ([]platform, error) {
	if r.only == "" {
		return supported, nil
	}
	for _, p := range supported {
		if p.String() == r.only {
			return []platform{p}, nil
		}
	}
	return nil, fmt.Errorf("PLATFORM must be one of %v, not %q", supported, r.only)
}
