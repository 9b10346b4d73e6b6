package action

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func findSnapshot(app *application, spec v1beta1.RollbackSpec) (v1alpha1.SnapshotRef, *field.Error) {
	return installation.FindSnapshot(&app.Status, spec)
}
