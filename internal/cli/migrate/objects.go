package migrate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (m *Migration) findObjects(ctx context.Context) error {
	if !m.Installed {
		m.Losses = append(m.Losses, "Reports and violations, which are files on the exporter's volumes, and insights. Download the reports first.")
	}
	guarded, err := m.list(ctx, corev1.SchemeGroupVersion.WithResource("namespaces"), "", "telark.io/approval=required")
	for _, namespace := range guarded {
		m.guarded = append(m.guarded, namespace.GetName())
	}
	return errors.Join(err,
		find(ctx, m, "protectionplans", m.surveyPlans),
		find(ctx, m, "applications", m.surveyApplications),
		find[v1alpha1.TelarkConfig](ctx, m, "telarkconfigs", nil),
		find[v1alpha1.Category](ctx, m, "categories", nil),
		find(ctx, m, "users", m.surveyUsers),
		find[v1alpha1.Group](ctx, m, "groups", nil),
		find(ctx, m, "accessroles", m.surveyRoles),
		find(ctx, m, "passkeys", func(all []v1alpha1.Passkey) { m.loseSignIns(len(all), "Passkeys: %d. Invite their Users again.") }),
		find(ctx, m, "sessions", func(all []v1alpha1.Session) { m.loseSignIns(len(all), "Sessions: %d. Everyone is signed out.") }),
	)
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// find reads the objects of one resource as this Telark will, and gives those that it can read to survey.
func find[T any](ctx context.Context, m *Migration, plural string, survey func([]T)) error {
	crd, err := m.cluster.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")).Get(ctx, plural+".telark.io", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	stored, err := m.list(ctx, v1alpha1.GroupVersion.WithResource(plural), m.namespace, "")
	if err != nil || len(stored) == 0 {
		return err
	}
	m.read = append(append(m.read, *crd), stored...)
	var readable []T
	unknown := sets.New[string]()
	for _, obj := range stored {
		var typed T
		err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, &typed, true)
		if strict, ok := runtime.AsStrictDecodingError(err); ok {
			for _, field := range strict.Errors() {
				unknown.Insert(listIndex.ReplaceAllString(field.Error(), "[]"))
			}
		} else if err != nil {
			m.obstruct(obj.GetKind(), obj.GetName(), err)
			continue
		}
		readable = append(readable, typed)
	}
	for _, field := range slices.Sorted(maps.Keys(unknown)) {
		m.Losses = append(m.Losses, fmt.Sprintf("In %s, the %s.", plural, field))
	}
	if plural != "passkeys" && plural != "sessions" {
		m.Carried = append(m.Carried, Count{plural, len(stored)})
	}
	if survey != nil {
		survey(readable)
	}
	return nil
}

func (m *Migration) obstruct(kind, name string, cause error) {
	m.Obstacles = append(m.Obstacles, fmt.Sprintf("Correct or delete the %s %s: %v", kind, name, cause))
}

func (m *Migration) loseSignIns(count int, format string) {
	if count > 0 && !m.Installed {
		m.Losses = append(m.Losses, fmt.Sprintf(format, count))
	}
}

func (m *Migration) surveyUsers(users []v1alpha1.User) {
	linked := slices.DeleteFunc(users, func(user v1alpha1.User) bool { return len(user.Spec.Identities) == 0 })
	m.loseSignIns(len(linked), "Sign-in with Google, for Users: %d. Each identity counts again once its User or an admin has confirmed it.")
}

// surveyApplications drops the references to snapshots that cannot be restored, and ends the rollbacks to them.
func (m *Migration) surveyApplications(applications []v1alpha1.Application) {
	isUpstreams := func(snapshot v1alpha1.SnapshotRef) bool { return snapshot.Digest == "" }
	var names []string
	snapshots := 0
	for _, app := range applications {
		if lost := len(app.Status.Snapshots) - len(slices.DeleteFunc(slices.Clone(app.Status.Snapshots), isUpstreams)); lost > 0 {
			names, snapshots = append(names, app.Name), snapshots+lost
		}
	}
	if len(names) == 0 {
		return
	}
	m.Losses = append(m.Losses, fmt.Sprintf("Snapshots: %d. The history stays, but a rollback cannot go back to before the migration.", snapshots))
	forget := func(app *v1alpha1.Application) {
		status := &app.Status
		status.Snapshots = slices.DeleteFunc(status.Snapshots, isUpstreams)
		for i := range status.Rollbacks {
			record := &status.Rollbacks[i]
			if !record.Finished() && !slices.ContainsFunc(status.Snapshots, func(s v1alpha1.SnapshotRef) bool { return s.ID == record.TargetSnapshotID }) {
				record.Status, record.Error, record.CompletedAt = v1alpha1.RollbackAborted, "the migration ended it", new(metav1.NewTime(m.now))
			}
		}
	}
	m.Changes = append(m.Changes, Change{fmt.Sprintf("Take upstream's snapshots off the lists of applications: %d", len(names)), func(ctx context.Context) error {
		for _, name := range names {
			if err := update(ctx, m, "applications", name, forget, "status"); err != nil {
				return err
			}
		}
		return nil
	}})
}

// update edits a stored object. It waits out upstream's guard, which kube-apiserver applies for a moment after its deletion.
func update[T any, P interface {
	*T
	client.Object
}](ctx context.Context, m *Migration, plural, name string, edit func(P), subresource ...string) (last error) {
	once := func(ctx context.Context) error {
		typed := P(new(T))
		obj, err := m.stored(plural).Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			err = runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed)
		}
		if err != nil {
			return err
		}
		// A patch leaves the rest as upstream's CRD wants it.
		base := client.MergeFromWithOptions(typed.DeepCopyObject().(P), client.MergeFromWithOptimisticLock{})
		edit(typed)
		patch, err := base.Data(typed)
		if err == nil {
			_, err = m.stored(plural).Patch(ctx, name, base.Type(), patch, metav1.PatchOptions{}, subresource...)
		}
		return err
	}
	_ = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 10*time.Second, true, func(context.Context) (bool, error) {
		last = once(ctx)
		return last == nil || !apierrors.IsConflict(last) && !strings.Contains(last.Error(), "telark-crd-guard-binding"), nil
	})
	return client.IgnoreNotFound(last)
}
