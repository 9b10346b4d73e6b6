package cli

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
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
	var app v1beta1.Application
	if err := c.get(ctx, &app, applications, application); err != nil {
		return err
	}
	from, err := c.load(ctx, &app, "--from", c.from)
	if err != nil {
		return err
	}
	to, err := c.load(ctx, &app, "--to", c.to)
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

func (c *comparison) load(ctx context.Context, app *v1beta1.Application, flag, wanted string) (loadedSnapshot, error) {
	spec, err := c.specFor(flag, wanted)
	if err != nil {
		return loadedSnapshot{}, err
	}
	ref, invalid := installation.FindSnapshot(&app.Status, spec)
	if invalid != nil {
		return loadedSnapshot{}, fail(exitNo, "%s %s: %s", flag, wanted, invalid.Detail).next("See: kubectl telark snapshots " + app.Name + c.namespaceFlag())
	}
	var snapshot v1beta1.Snapshot
	if err := c.get(ctx, &snapshot, applications, app.Name, "snapshots", ref.ID); err != nil {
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
