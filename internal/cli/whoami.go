package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func whoamiCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{Use: "whoami", Short: "Show your Telark User, its roles, its level on each scope, and what it is denied", Args: cobra.NoArgs}
	o := addOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var answer v1beta1.UserAccess
		if err := s.get(cmd.Context(), &answer, "users", v1beta1.Self, "access"); err != nil {
			return err
		}
		return o.print(s.out, answer, func() { s.printAccess(answer.Status) })
	}
	return cmd
}

func (s *session) printAccess(a v1beta1.UserAccessStatus) {
	s.out.Linef("Caller: %s", a.Caller)
	if a.Exemption != "" {
		s.out.Linef("Roles decide nothing for you: %s.", a.Exemption)
	}
	if a.User == "" {
		s.out.Linef("User:   none; %s", a.Problem)
		return
	}
	s.out.Linef("User:   %s (%s)", a.User, a.Phase)
	s.out.Linef("Groups: %s", cmp.Or(strings.Join(a.Groups, ", "), "none"))
	if a.Bootstrap {
		s.out.Linef("The chart makes you an admin, whatever your roles.")
	}
	var roles, levels, denies [][]any
	for _, role := range a.Roles {
		counts := terminal.Green.Of("yes")
		if role.Idle != "" {
			counts = terminal.Yellow.Of("no: " + role.Idle)
		}
		roles = append(roles, []any{role.Name, cmp.Or(role.Title, "-"), cmp.Or(role.Group, "-"), counts})
	}
	for _, scope := range slices.Sorted(maps.Keys(a.Levels)) {
		levels = append(levels, []any{scope, a.Levels[scope]})
	}
	for _, rule := range a.Denies {
		denies = append(denies, []any{terminal.Red.Of(rule)})
	}
	section := func(rows [][]any, none string, header ...string) {
		if s.out.Linef(""); len(rows) == 0 {
			s.out.Linef("%s", none)
		} else {
			s.out.Table(header, rows)
		}
	}
	section(roles, "You hold no role.", "ROLE", "TITLE", "THROUGH GROUP", "COUNTS")
	section(levels, "You have no level on any scope.", "SCOPE", "LEVEL")
	section(denies, "No rule denies you anything.", "DENIED")
}
