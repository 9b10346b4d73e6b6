package action

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta/table"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func (v *verb[P, R]) ConvertToTable(_ context.Context, obj, _ runtime.Object) (*metav1.Table, error) {
	return tableOf(obj, v.columns, v.cells)
}

// tableOf prints an R, or a list of them.
func tableOf[R runtime.Object](obj runtime.Object, columns []string, cells func(R) []any) (*metav1.Table, error) {
	result := &metav1.Table{ColumnDefinitions: []metav1.TableColumnDefinition{{Name: "Name", Type: "string", Format: "name"}}}
	for _, name := range columns {
		result.ColumnDefinitions = append(result.ColumnDefinitions, metav1.TableColumnDefinition{Name: name, Type: "string"})
	}
	var err error
	result.Rows, err = table.MetaToTableRow(obj, func(obj runtime.Object, _ metav1.Object, name, _ string) ([]any, error) {
		return append([]any{name}, cells(obj.(R))...), nil
	})
	return result, err
}
