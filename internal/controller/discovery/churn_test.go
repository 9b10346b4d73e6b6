package discovery

import (
	"testing"

	"github.com/stretchr/testify/assert"

	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestChurnIsToldFromAChangeByItsAuthor(t *testing.T) {
	const program, flux = "system:serviceaccount:shop:renewer", "system:serviceaccount:flux-system:kustomize-controller"
	delta := func(kind, user string, before, after *inventory.Object) change.Delta {
		return change.Delta{Ref: v1alpha1.ResourceRef{Kind: kind}, Was: "was", Before: before, After: after, Author: change.Author{User: user}}
	}
	secret := func(fields string) *inventory.Object {
		return &inventory.Object{Rotates: true, Manifest: []byte(`{"kind":"Secret",` + fields + `}`)}
	}
	renewal := func(user string) change.Delta {
		return delta(inventory.Secret, user, secret(`"data":{"token":"a"}`), secret(`"data":{"token":"b"}`))
	}
	forbidden := renewal(program)
	forbidden.Author.Plans = []string{"holiday"}
	expiring, operated := &inventory.Object{Expires: true}, &inventory.Object{Owner: &inventory.Owner{}}
	ofJob := &inventory.Object{Follows: []inventory.Local{{Kind: inventory.Job}}}

	for name, c := range map[string]struct {
		deltas []change.Delta
		churn  bool
	}{
		"a renewal":                     {[]change.Delta{renewal(program)}, true},
		"a person's":                    {[]change.Delta{renewal("system:admin")}, false},
		"a GitOps tool's":               {[]change.Delta{renewal(flux)}, false},
		"one that a plan forbids":       {[]change.Delta{forbidden}, false},
		"one that is part of a release": {[]change.Delta{renewal(program), delta("Deployment", program, nil, &inventory.Object{})}, false},
		"a label on the Secret":         {[]change.Delta{delta(inventory.Secret, program, secret(`"data":{}`), secret(`"metadata":{"labels":{"a":"b"}}`))}, false},
		"an expiry":                     {[]change.Delta{delta(inventory.Job, jobExpirers[1], nil, nil)}, true},
		"an unobserved expiry":          {[]change.Delta{delta(inventory.Job, "", expiring, nil)}, true},
		"a person's deletion":           {[]change.Delta{delta(inventory.Job, "dan", expiring, nil)}, false},
		"an unobserved deletion":        {[]change.Delta{delta(inventory.Job, "", &inventory.Object{}, nil)}, false},
		"an operator's Job":             {[]change.Delta{delta(inventory.Job, program, operated, nil)}, true},
		"what a Job owned":              {[]change.Delta{delta(inventory.ConfigMap, garbageCollectors[1], ofJob, nil)}, true},
		"what something else owned":     {[]change.Delta{delta(inventory.ConfigMap, garbageCollectors[1], &inventory.Object{}, nil)}, false},
	} {
		r := &reconciler{Options: Options{Tools: gitopsclient.Tools{FluxUsers: []string{flux}}}}
		r.markChurn(stateAtNoon(v1alpha1.ApplicationStatus{History: v1alpha1.ApplicationHistory{Generation: 1}}), c.deltas)
		assert.Equal(t, c.churn, c.deltas[0].Churn, name)
	}
}
