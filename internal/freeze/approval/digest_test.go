package approval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// If this fails, an upgrade would change the digests that users have reviewed and stored.
func TestTheDigestIsPinned(t *testing.T) {
	assert.Equal(t, "v1:5040e5c92b8c2a5759d51cddbdcf7108941742bcd9ebf97872cc77455e3cbf97", approval.Digest(new(holiday())))
}

func TestOnlyMaterialFieldsChangeTheDigest(t *testing.T) {
	for name, c := range map[string]struct {
		edit     func(*spec)
		material bool
	}{
		"name and description":  {func(s *spec) { s.Name, s.Description = "a", new("b") }, false},
		"tags and participants": {func(s *spec) { s.TagRefs, s.ParticipantRefs = []string{"a"}, []string{"b"} }, false},
		"stamps":                {func(s *spec) { s.CreatedAt, s.CreatedBy, s.LastUpdatedAt, s.LastUpdatedBy = "a", "b", "c", "d" }, false},
		"defaults spelt out":    {func(s *spec) { s.Severity, s.Priority = v1alpha1.SeverityMedium, new(int32(0)) }, false},
		"empty values":          {func(s *spec) { s.Exemptions = &v1alpha1.PlanExemptions{Users: []string{}} }, false},
		"severity":              {func(s *spec) { s.Severity = v1alpha1.SeverityHigh }, true},
		"priority":              {func(s *spec) { s.Priority = new(int32(1)) }, true},
		"rollbacks":             {func(s *spec) { s.AllowRollback = new(true) }, true},
		"approval mode":         {func(s *spec) { s.ApprovalMode = v1alpha1.ApprovalModeRequired }, true},
		"mode":                  {func(s *spec) { s.Mode = v1alpha1.ModeAudit }, true},
		"environment":           {func(s *spec) { s.EnvironmentRef = "" }, true},
		"end":                   {func(s *spec) { s.TimeRange.EndAt = "2027-01-01T00:00Z" }, true},
		"param":                 {func(s *spec) { s.Policies[1].Params.Tags[0] = "dev" }, true},
		"exemption":             {func(s *spec) { s.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"a"}} }, true},
		"exclusion":             {func(s *spec) { s.Scope.Exclusions = &v1alpha1.ScopeExclusions{Kinds: []string{"Pod"}} }, true},
	} {
		edited := holiday()
		c.edit(&edited)
		assert.Equal(t, c.material, approval.Digest(&edited) != approval.Digest(new(holiday())), name)
	}
}
