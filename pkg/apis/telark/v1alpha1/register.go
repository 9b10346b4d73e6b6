package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the CRDs.
var GroupVersion = schema.GroupVersion{Group: "telark.io", Version: "v1alpha1"}

// AddToScheme registers the kinds of this version.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&AccessRole{}, &AccessRoleList{},
		&Application{}, &ApplicationList{},
		&Category{}, &CategoryList{},
		&Group{}, &GroupList{},
		&Passkey{}, &PasskeyList{},
		&ProtectionPlan{}, &ProtectionPlanList{},
		&Session{}, &SessionList{},
		&TelarkConfig{}, &TelarkConfigList{},
		&User{}, &UserList{},
	)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
