package cli

import (
	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/cli/manifest"
	"github.com/telark/apiserver/internal/cli/terminal"
)

func addFilenames(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVarP(paths, "filename", "f", nil, "A file, a directory, which is read at any depth, or - for standard input; may be repeated")
	cobra.CheckErr(cmd.MarkFlagRequired("filename"))
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
}

func (s *session) readManifests(paths []string) ([]manifest.Document, error) {
	documents, err := manifest.Read(paths, s.in)
	if err != nil {
		return nil, s.unreadable(err)
	}
	return documents, nil
}

// unreadable prints each of the joined errors on its own line, and returns a usage failure.
func (s *session) unreadable(err error) *failure {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, one := range joined.Unwrap() {
			_ = s.unreadable(one)
		}
	} else {
		s.errOut.Linef("%s %s", terminal.Red.Of("error:"), err)
	}
	return &failure{code: exitUsage}
}
