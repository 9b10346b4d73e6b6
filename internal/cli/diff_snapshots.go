package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// snapshotDiff is how two snapshots, named by their ids, differ.
type snapshotDiff struct {
	From    string       `json:"from"`
	To      string       `json:"to"`
	Objects []objectDiff `json:"objects"`
}

type objectDiff struct {
	Kind   string              `json:"kind"`
	Name   string              `json:"name"`
	Change v1alpha1.ChangeType `json:"change"`
	Fields []fieldDiff         `json:"fields,omitempty"`
}

type fieldDiff struct {
	Field string `json:"field"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
}

func (c *comparison) betweenSnapshots(ctx context.Context, application string) error {
	from, err := c.load(ctx, application, c.from)
	if err != nil {
		return err
	}
	to, err := c.load(ctx, application, c.to)
	if err != nil {
		return err
	}
	diff := snapshotDiff{From: from.id, To: to.id, Objects: diffObjects(from.objects, to.objects)}
	return c.output.print(c.out, diff, func() {
		c.out.Linef("From %s (-) to %s (+):", diff.From, diff.To)
		for _, object := range diff.Objects {
			c.out.Linef("\n%s: %s", terminal.Bold.Of(object.Kind+"/"+object.Name), object.Change)
			for _, field := range object.Fields {
				c.out.Linef("  %s", field.Field)
				printValues(c.out, field.From, field.To)
			}
		}
		c.out.Linef("\nObjects that differ: %s. The values of Secrets are not compared.", len(diff.Objects))
	})
}

// manifestsByName are keyed by Kind/name.
type manifestsByName map[string]*unstructured.Unstructured

type loadedSnapshot struct {
	id      string
	objects manifestsByName
}

func (c *comparison) load(ctx context.Context, application, wanted string) (loadedSnapshot, error) {
	var list v1beta1.SnapshotList
	if err := c.get(ctx, &list, applications, application, "snapshots"); err != nil {
		return loadedSnapshot{}, err
	}
	found := slices.DeleteFunc(list.Items, func(item v1beta1.Snapshot) bool {
		ref := item.SnapshotRef
		return ref.ID != wanted && strconv.FormatInt(ref.Generation, 10) != wanted || cmp.Or(c.target.in.Namespace, ref.Namespace) != ref.Namespace
	})
	if len(found) == 0 {
		return loadedSnapshot{}, fail(exitNo, "%s has no snapshot %q", application, wanted).next("See: kubectl telark snapshots " + application + c.namespaceFlag())
	}
	if len(found) > 1 {
		return loadedSnapshot{}, fmt.Errorf("%s has generation %s in several namespaces; choose one with --app-namespace", application, wanted)
	}
	var snapshot v1beta1.Snapshot
	if err := c.get(ctx, &snapshot, applications, application, "snapshots", found[0].ID); err != nil {
		return loadedSnapshot{}, err
	}
	loaded := loadedSnapshot{snapshot.ID, manifestsByName{}}
	for _, raw := range snapshot.Manifests {
		object := &unstructured.Unstructured{}
		if err := json.Unmarshal(raw.Raw, object); err != nil {
			return loaded, fail(exitNo, "the snapshot %s cannot be read: %w", snapshot.ID, err)
		}
		loaded.objects[object.GetKind()+"/"+object.GetName()] = object
	}
	return loaded, nil
}

func diffObjects(from, to manifestsByName) []objectDiff {
	either := maps.Clone(from)
	maps.Copy(either, to)
	diffs := []objectDiff{}
	for _, key := range slices.Sorted(maps.Keys(either)) {
		d := objectDiff{Kind: either[key].GetKind(), Name: either[key].GetName(), Change: v1alpha1.ChangeUpdated}
		switch {
		case from[key] == nil:
			d.Change = v1alpha1.ChangeAdded
		case to[key] == nil:
			d.Change = v1alpha1.ChangeRemoved
		default:
			for _, field := range change.Diff(d.Kind, from[key].Object, to[key].Object) {
				d.Fields = append(d.Fields, fieldDiff{field.Path, change.Text(field.Before), change.Text(field.After)})
			}
			if d.Fields == nil {
				continue
			}
		}
		diffs = append(diffs, d)
	}
	return diffs
}
