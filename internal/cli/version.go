package cli

import (
	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/platform/version"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func versionCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Show the plugin's version, and the API that it speaks", Args: cobra.NoArgs}
	o := addOutput(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		v := struct {
			Version string `json:"version"`
			API     string `json:"api"`
		}{version.String(), v1beta1.GroupVersion.String()}
		return o.print(s.out, v, func() { s.out.Linef("kubectl-telark %s, for %s", v.Version, v.API) })
	}
	return cmd
}
