package policy

import (
	"fmt"

	"github.com/telark/apiserver/internal/gitops/marks"
)

// byArgoCD is true for a write by one of Argo CD's users, and for an apply as an account that Argo CD impersonates.
// Anyone can claim a field manager, so it must never let a real write through.
func (p Platform) byArgoCD() string {
	return anyOf(user+" in "+list(p.ArgoCD), byManager(marks.ArgoCDManagers))
}

// byManager is true for a request that names one of the field managers.
func byManager(managers []string) string {
	return `dyn(request).?options.?fieldManager.orValue("") in ` + list(managers)
}

// replacedBy is true for a create or an update that kube-apiserver has credited to one of the field managers.
// That is the only trace of a client that names none: its entry in managedFields has a new time.
func replacedBy(managers []string) string {
	times := func(object, absent string) string {
		return fmt.Sprintf(`[%s ? [] : dyn(%s).metadata.?managedFields.orValue([])].map(all, size(all) > 1000 ? [] : all)[0]
.filter(entry, entry.?operation.orValue("") == "Update" && entry.?manager.orValue("") in %s).map(entry, entry.?time.orValue(""))`,
			absent, object, list(managers))
	}
	return fmt.Sprintf("[%s].exists(before, %s.exists(time, !(time in before)))", times("oldObject", "!"+hasOldObject), times("object", isDelete))
}
