package cli

import "github.com/spf13/cobra"

// fileCommands returns the commands that read files.
func fileCommands(*session) []*cobra.Command { return nil }
