package action

import (
	"context"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/warning"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Violations serves protectionplans/violations.
func (p Plans) Violations() rest.Storage { return violations{p} }

type violations struct{ Plans }

var _ interface {
	rest.Getter
	rest.TableConvertor
} = violations{}

func (violations) New() runtime.Object { return &v1beta1.ViolationList{} }
func (violations) Destroy()            {}

func (v violations) Get(ctx context.Context, name string, _ *metav1.GetOptions) (runtime.Object, error) {
	parent, entries, err := v.evidenceOf(ctx, name)
	if err != nil {
		return nil, err
	}
	var all v1beta1.PlanReport
	for _, entry := range entries {
		if entry.PlanUID != entries[len(entries)-1].PlanUID {
			continue
		}
		stored, err := v.load(ctx, entry, parent)
		if err != nil {
			return nil, err
		}
		report.AddViolations(&all, stored)
	}
	list := &v1beta1.ViolationList{Items: []v1beta1.Violation{}, Dropped: all.Dropped[report.Violations]}
	for _, attempt := range all.Violations {
		list.Items = append(list.Items, v1beta1.Violation{
			TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.GroupVersion.String(), Kind: "Violation"},
			ObjectMeta: metav1.ObjectMeta{Namespace: v.Evidence.Namespace, Name: name, CreationTimestamp: attempt.FirstAt},
			Attempt:    attempt,
		})
	}
	if list.Dropped > 0 {
		warning.AddWarning(ctx, "", fmt.Sprintf("%d older rows were dropped for lack of room", list.Dropped))
	}
	return list, nil
}

func (violations) ConvertToTable(_ context.Context, obj, _ runtime.Object) (*metav1.Table, error) {
	return tableOf(obj, []string{"Outcome", "User", "Operation", "Object", "Rule", "Count", "Last"}, func(v *v1beta1.Violation) []any {
		object := strings.TrimSuffix(v.Object.String()+"/"+v.Subresource, "/")
		return []any{v.Outcome, v.User, v.Operation, object, v.Rule, v.Count, v.LastAt.UTC().Format(time.RFC3339)}
	})
}
