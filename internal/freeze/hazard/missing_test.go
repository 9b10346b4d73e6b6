package hazard

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyANearNameIsSuggested(t *testing.T) {
	existing := []string{"db", "payments-pre", "payments-prod", "shop"}
	for name, want := range map[string]string{
		"paymnets-prod": `; did you mean "payments-prod"?`,
		"shpo":          `; did you mean "shop"?`,
		"shop":          "",
		"ci":            "",
		"payroll-prod":  "",
	} {
		assert.Equal(t, want, suggestion(name, existing), name)
	}
}
