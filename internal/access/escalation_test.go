package access

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A world is a cluster in which mallory writes at random. She holds every name that starts with hers.
type world struct {
	*rand.Rand
	*Directory
	objects map[Ref]metav1.Object
}

func pick[T any](w *world, values ...T) T { return values[w.IntN(len(values))] }

func (w *world) some(prefix string) (names []string) {
	for i := range 4 {
		if w.IntN(3) == 0 {
			names = append(names, fmt.Sprint(prefix, i))
		}
	}
	return names
}

// mutate changes one field, as a person does; all at once would nearly always be refused.
func (w *world) mutate(obj metav1.Object) {
	var changes []func()
	switch o := obj.(type) {
	case *v1alpha1.User:
		names := []string{"mallory", "mallory-too", "mallory@example.com", "other", o.Name}
		changes = []func(){
			func() { o.Spec.RoleRefs = w.some("r") }, func() { o.Spec.GroupRefs = w.some("g") },
			func() { o.Spec.Username = pick(w, names...) }, func() { o.Spec.Email = pick(w, names...) },
			func() {
				o.Spec.Identities = []v1alpha1.Identity{{Provider: pick(w, "kubernetes", "google"), Subject: pick(w, names...)}}
			},
			func() {
				o.Spec.Status = &v1alpha1.UserState{Phase: pick(w, v1alpha1.UserActive, v1alpha1.UserActive, v1alpha1.UserSuspended)}
			},
		}
	case *v1alpha1.Group:
		changes = []func(){func() { o.Spec.RoleRefs = w.some("r") }, func() { o.Spec.UserRefs = w.some("u") }}
	case *v1alpha1.AccessRole:
		changes = []func(){
			func() {
				rules := pick(w, nil, nil, []string{pick(w, catalog...).rule()})
				o.Spec.ScopesAndPermissions = newRole("", pick(w, allScopes, pick(w, scopeNames...)), Level(1+w.IntN(4)), rules...).Spec.ScopesAndPermissions
			},
			func() { o.Spec.Status = pick(w, v1alpha1.RoleActive, v1alpha1.RoleActive, v1alpha1.RoleInactive) },
			func() { until(o, now.Add(time.Duration(w.IntN(4)-1)*time.Hour)) }, func() { o.Spec.Validity = nil },
		}
	}
	pick(w, changes...)()
}

func (w *world) blank(i int) metav1.Object {
	return pick[metav1.Object](w, newUser(fmt.Sprint("u", i)), newGroup(fmt.Sprint("g", i), nil), newRole(fmt.Sprint("r", i), allScopes, ReadOnly))
}

func (w *world) store(obj metav1.Object) {
	if w.Directory, w.objects[RefTo(obj)] = w.With(obj), obj; obj.GetDeletionTimestamp() != nil {
		delete(w.objects, RefTo(obj))
	}
}

func newWorld(seed uint64) *world {
	w := &world{rand.New(rand.NewPCG(seed, 0)), &Directory{}, map[Ref]metav1.Object{}}
	for range 16 {
		obj := w.blank(w.IntN(4))
		for range 5 {
			w.mutate(obj)
		}
		if user, ok := obj.(*v1alpha1.User); ok {
			user.Spec.Username, user.Spec.Email, user.Spec.Identities = user.Name, "", nil
		}
		w.store(obj)
	}
	mallory := newUser("u0", "r0", "r1")
	mallory.Spec.Username = "mallory"
	w.store(mallory)
	w.store(newRole("r0", allScopes, pick(w, Contributor, Owner, Owner)))
	return w
}

// write does as the API server does, and reports whether the write was allowed.
func (w *world) write(caller string) bool {
	obj, verb := w.blank(w.IntN(4)), "update"
	old, exists := w.objects[RefTo(obj)]
	if exists {
		obj = old.(runtime.Object).DeepCopyObject().(metav1.Object)
	} else {
		old, verb = map[string]metav1.Object{Users: &v1alpha1.User{}, Groups: &v1alpha1.Group{}, Roles: &v1alpha1.AccessRole{}}[RefTo(obj).Resource], "create"
	}
	if exists && w.IntN(6) == 0 {
		obj, verb = Gone(obj.(runtime.Object)), "delete"
	} else {
		w.mutate(obj)
		w.RecordWrite(obj, old, Writer{Name: caller})
	}
	rights, err := w.Rights(caller, now)
	if err != nil || rights.CheckRequest(verb, RefTo(obj).Resource, "") != nil || rights.CheckChange(obj, old) != nil || w.CheckWrite(caller, obj, now) != nil {
		return false
	}
	w.store(obj)
	return true
}

func TestNoSequenceOfAllowedWritesRaisesTheWriter(t *testing.T) {
	names, allowed, refused := []string{"mallory", "mallory-too", "mallory@example.com"}, 0, 0
	for seed := range uint64(800) {
		w := newWorld(seed)
		start, _ := w.Rights("mallory", now)
		lacked := slices.DeleteFunc(slices.Clone(catalog), func(action Action) bool { return start.Check(action) == nil })
		for step := range 60 {
			if !w.write(pick(w, "mallory", "mallory", pick(w, names...))) {
				refused++
				continue
			}
			allowed++
			for _, name := range names {
				has, _ := w.Rights(name, now)
				for scope := range scopeCount {
					require.LessOrEqual(t, has.levels[scope], start.levels[scope], "seed %d, step %d: %s on %s", seed, step, name, scope)
				}
				for _, action := range lacked {
					if has.Check(action) == nil {
						require.Failf(t, "a way up", "seed %d, step %d: %s may now %s", seed, step, name, action.name)
					}
				}
			}
		}
	}
	assert.Greater(t, allowed, 2500)
	assert.Greater(t, refused, 2500)
}

func TestATemporaryAdminCannotStay(t *testing.T) {
	d := directoryOf(newUser("ann", "on-call"), until(newRole("on-call", allScopes, Admin), now.Add(time.Hour)), newRole("admin", allScopes, Admin))
	assert.ErrorContains(t, d.CheckWrite("ann", newUser("ann", "admin"), now), "last longer")
	assert.ErrorContains(t, d.CheckWrite("ann", until(newRole("on-call", allScopes, Admin), now.Add(2*time.Hour)), now), "last longer")
	assert.NoError(t, d.CheckWrite("ann", newUser("ben", "admin"), now))
}

func TestEveryWayToLoseTheLastAdminIsRefused(t *testing.T) {
	ann, admin, admins := newUser("ann"), newRole("admin", allScopes, Admin), newGroup("admins", []string{"admin"}, "ann")
	suspended, twin := ann.DeepCopy(), newUser("twin")
	suspended.Spec.Status, twin.Spec.Username = &v1alpha1.UserState{Phase: v1alpha1.UserSuspended}, "ann"
	d := directoryOf(ann, admin, admins, newRole("no", "insights", ReadOnly, "users.updateuser.deny"))
	for i, write := range []metav1.Object{
		Gone(ann), Gone(admin), Gone(admins), suspended, twin, newUser("ann", "no"), newGroup("admins", []string{"admin"}),
		newRole("admin", allScopes, Owner), until(admin.DeepCopy(), now.Add(time.Hour)),
	} {
		assert.ErrorContains(t, d.CheckLockOut(write, now), "ann is the last", i)
		assert.NoError(t, d.With(newUser("ben", "own"), newRole("own", allScopes, Admin)).CheckLockOut(write, now), i)
	}
}

func TestANameCannotBeMovedToEscapeARule(t *testing.T) {
	renamed := func(user *v1alpha1.User, username, email string) *v1alpha1.User {
		user = user.DeepCopy()
		user.Spec.Username, user.Spec.Email = username, email
		return user
	}
	ann, sue, root := renamed(newUser("ann", "owner"), "ann", "ann@example.com"), newUser("sue"), newUser("root")
	sue.Spec.Status, root.Spec.Bootstrap = &v1alpha1.UserState{Phase: v1alpha1.UserSuspended}, new(true)
	d := directoryOf(ann, sue, root, newUser("ben"), newUser("boss", "admin"), newRole("owner", allScopes, Owner), newRole("admin", allScopes, Admin))
	for i, write := range []metav1.Object{renamed(ann, "ann", ""), renamed(sue, "sue-old", ""), Gone(sue)} {
		assert.ErrorContains(t, d.CheckWrite("ann", write, now), "cannot take a name", i)
	}
	assert.ErrorContains(t, d.CheckWrite("ann", renamed(newUser("twin", "owner"), "ann", ""), now), "second User")
	assert.NoError(t, d.CheckWrite("ann", renamed(newUser("ben"), "benjamin", ""), now))
	assert.NoError(t, d.CheckWrite("ann", Gone(newUser("boss", "admin")), now))
	assert.ErrorContains(t, d.CheckLockOut(renamed(newUser("twin"), "twin", "root"), now), "bootstrap admin root")
	assert.Contains(t, d.With(renamed(ann, "other", "")).Aliases("other"), "users/ann")

	claiming := renamed(ann, "ann", "carol@example.com")
	d.RecordWrite(claiming, ann, Writer{Name: "ann"})
	assert.True(t, Claimed(claiming, "Carol@example.com"))
	assert.False(t, Claimed(claiming, "ann"))
}
