package integration

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/controller/olm"
)

// rehearsal applies as a dry-run, since the chart's objects have the same names, and keeps the answers.
type rehearsal struct {
	client.Client
	t       *testing.T
	answers map[string]string
}

func (r rehearsal) Apply(ctx context.Context, object runtime.ApplyConfiguration, options ...client.ApplyOption) error {
	err := r.Client.Apply(ctx, object, append(options, client.DryRunAll)...)
	answer := object.(client.Object)
	r.answers[answer.GetObjectKind().GroupVersionKind().Kind+"/"+answer.GetName()] = toJSON(r.t, object)
	return err
}

func TestUnderOLMTheControllersSetUpTheRestWithTheBundlesRights(t *testing.T) {
	t.Parallel()
	// The namespace is one that YAML would take for a number.
	setup := olm.Setup{Namespace: strconv.Itoa(rand.Intn(1e9)), Deployment: "telark-controllers", Owner: unique("owner")}
	createNamespace(t, setup.Namespace)
	fromBundle := func(pattern string, into any) {
		paths, err := filepath.Glob(box.Root + "/artifacts/olm/bundle/manifests/" + pattern)
		require.NoError(t, err)
		require.Len(t, paths, 1)
		require.NoError(t, yaml.Unmarshal([]byte(strings.ReplaceAll(read(t, paths[0]), "telark-policy-owner", setup.Owner)), into))
	}
	var (
		objects corev1.ConfigMap
		csv     struct {
			Spec struct {
				Install struct {
					Spec struct {
						ClusterPermissions []struct {
							ServiceAccountName string
							Rules              []rbacv1.PolicyRule
						}
					}
				}
			}
		}
	)
	fromBundle("telark-setup-*", &objects)
	fromBundle("*.clusterserviceversion.yaml", &csv)
	objects.Namespace, setup.ConfigMap = setup.Namespace, objects.Name
	require.NoError(t, admin.Create(t.Context(), &objects))

	// The test does OLM's part.
	k, account := kubectl(t, setup.Namespace), unique("account")
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: account}}
	for _, permissions := range csv.Spec.Install.Spec.ClusterPermissions {
		if permissions.ServiceAccountName == "telark-controllers" {
			role.Rules = permissions.Rules
		}
	}
	require.NoError(t, admin.Create(t.Context(), role))
	k.do("create clusterrolebinding " + account + " --clusterrole=" + account + " --user=" + account)
	k.as(account).awaits("auth can-i get deployments", "yes")
	k.do("create deployment telark-controllers --image=controllers:v1 --replicas=0")
	r := rehearsal{clientAs(t, account), t, map[string]string{}}
	require.ErrorContains(t, setup.Apply(t.Context(), r), "OLM did not install it")
	k.do("label deployment telark-controllers olm.owner=telark.v9")

	require.NoError(t, setup.Apply(t.Context(), r))
	assert.Len(t, r.answers, len(objects.Data))
	for name, answer := range r.answers {
		assert.NotContains(t, answer, "POD_NAMESPACE", name)
		if name != "ClusterRole/"+setup.Owner {
			assert.Contains(t, answer, `"ownerReferences":[{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","name":"`+setup.Owner, name)
		}
	}
	assert.Contains(t, r.answers["ClusterRole/"+setup.Owner],
		`"olm.owner":"telark.v9","olm.owner.kind":"ClusterServiceVersion","olm.owner.namespace":"`+setup.Namespace+`"`)
	assert.Contains(t, r.answers["APIService/v1beta1.telark.io"], `"namespace":"`+setup.Namespace+`"`)
	assert.Contains(t, r.answers["APIService/v1beta1.telark.io"], `"caBundle":"`)
	assert.Contains(t, r.answers["ValidatingAdmissionPolicy/telark-crd-guard"], "system:serviceaccount:"+setup.Namespace+":telark-apiserver")

	answer, _ := k.as(controllers).try("auth can-i patch apiservices/v1beta1.telark.io -A")
	assert.Equal(t, "no\n", answer, "the chart grants none of this")
	require.NoError(t, admin.Create(t.Context(), &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: setup.Owner}}))
	assert.ErrorContains(t, setup.Apply(t.Context(), r), "belongs to another install")
}
