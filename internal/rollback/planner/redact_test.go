package planner

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestARefusalKeepsItsCauseAndLosesTheValues(t *testing.T) {
	step := Step{
		Ref: v1alpha1.ResourceRef{Kind: "Secret", Name: "db"},
		Target: &unstructured.Unstructured{Object: map[string]any{
			"data": map[string]any{"name": "aHVudGVyMg=="},
			"spec": map[string]any{"image": "postgres:16", "args": []any{`say "<hush>"`, "pin"}},
		}},
		Current: &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"token": "live-token"}}},
	}
	invalid := func(value any, detail string) error {
		return apierrors.NewInvalid(schema.GroupKind{}, "db", field.ErrorList{field.Invalid(field.NewPath("spec"), value, detail)})
	}
	var inGoSyntax *apierrors.StatusError
	require.ErrorAs(t, invalid(1, ""), &inGoSyntax)
	inGoSyntax.ErrStatus.Details.Causes[0].Message = `Invalid value: core.Spec{Port: 5432}: field is immutable`
	for _, c := range []struct {
		refusal error
		want    string
	}{
		{invalid(map[string]int{"a: b": 5432}, "field is immutable"), "spec: Invalid value: field is immutable"},
		{inGoSyntax, "spec: Invalid value: field is immutable"},
		{invalid(5432, "live-token cannot change\n- 5432"), "spec: Invalid value: *** cannot change"},
		{apierrors.NewBadRequest("db: hunter2 (aHVudGVyMg==) is too weak for postgres:16"), "db: *** (***) is too weak for postgres:16"},
		{apierrors.NewBadRequest(`"say \"<hush>\"", pin, stopping`), `"***", ***, stopping`},
		{fmt.Errorf("applying live-token: %w", apierrors.NewBadRequest("no")), "no"},
		{errors.New("connection refused"), "connection refused"},
	} {
		err := step.Redact(c.refusal)
		require.EqualError(t, err, c.want)
		assert.ErrorIs(t, err, c.refusal)
	}
}
