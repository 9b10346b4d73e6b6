package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"
)

// timeZoneFlag is the flag --time-zone.
type timeZoneFlag struct{ *time.Location }

func addTimeZone(cmd *cobra.Command) *timeZoneFlag {
	zone := &timeZoneFlag{time.Local}
	cmd.Flags().Var(zone, "time-zone", "The zone to show times in, such as Europe/Berlin or UTC")
	return zone
}

func (z *timeZoneFlag) Type() string { return "zone" }

func (z *timeZoneFlag) Set(name string) error {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return errors.New("must be an IANA time zone, spelt exactly, such as Europe/Berlin or UTC")
	}
	z.Location = zone
	return nil
}
