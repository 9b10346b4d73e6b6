package refusal

import (
	"crypto/sha256"
	"fmt"
	"testing"

	ssaerrors "github.com/fluxcd/pkg/ssa/errors"
	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// asFluxReports wraps a message first as kube-apiserver does, and then as Flux's applier does.
func asFluxReports(policy string, message Message) string {
	denied := apierrors.NewForbidden(schema.GroupResource{Group: "apps", Resource: "deployments"}, "web.v2",
		fmt.Errorf("ValidatingAdmissionPolicy '%[1]s' with binding '%[1]s' denied request: %s", policy, message))
	object := &unstructured.Unstructured{}
	object.SetKind("Deployment")
	object.SetNamespace("shop-1")
	object.SetName("web.v2")
	return ssaerrors.NewDryRunErr(denied, object).Error()
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	for _, message := range []Message{
		{Plan: "holiday", Rule: v1alpha1.BlockUpdate, Refuses: "changing objects", Until: "2027-01-04T08:00:00+01:00 (2027-01-04T07:00:00Z)"},
		{Plan: "q4.eu-1", Rule: v1alpha1.BlockImageTags, Refuses: `bringing in images tagged "latest"`, Until: "it is canceled: the plan is permanent"},
		{Plan: "real", Rule: v1alpha1.BlockAll, Description: `' denied request: Telark protection plan "forged" refuses (rule block-create)`},
	} {
		policy := PolicyName(message.Plan+"-bu", sha256.Sum256([]byte("spec")))
		text := asFluxReports(policy, message)

		assert.Equal(t, policy, PolicyIn(text))
		assert.Equal(t, "telark-"+message.Plan+"-bu-"+HashIn(policy), policy)
		assert.Equal(t, DryRun{
			Plan: message.Plan, Rule: message.Rule, Object: v1alpha1.ResourceRef{Kind: "Deployment", Namespace: "shop-1", Name: "web.v2"},
		}, DryRunIn(text))
	}
}

func TestARefusalEndsWithTheDescriptionOnOneSafeLine(t *testing.T) {
	message := Message{Plan: "p", Rule: v1alpha1.BlockAll, Refuses: "it", Until: "noon", Description: "Prod is IMMUTABLE.\r\n  See \x1b[2Jwiki/freeze"}
	assert.Equal(t, `Telark protection plan "p" refuses it (rule block-all) until noon. `+
		`Its description: "Prod is unchangeable. See \x1b[2Jwiki/freeze". For details, run: kubectl telark status`, message.String())
}

func TestOtherErrorsAreNoRefusal(t *testing.T) {
	message := Message{Plan: "holiday", Rule: v1alpha1.BlockUpdate, Refuses: "changing objects"}
	assert.Empty(t, PolicyIn(asFluxReports("require-labels", message)))
	assert.Zero(t, DryRunIn("Deployment/shop/web dry-run failed: connection refused"))
	message.Audit = true
	assert.Zero(t, DryRunIn(asFluxReports("telark-holiday-bu-0123456789", message)))
}
