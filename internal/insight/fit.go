package insight

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/insight/trouble"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A fit is how well a change explains a failure.
type fit int

const (
	none fit = iota
	// possible is a change that replaces the pods, in a way that is not known to cause the failure.
	possible
	// plausible is a change to what the failing program runs or reads.
	plausible
	// exact is a change to the very thing that fails.
	exact
)

var (
	inTemplate  = regexp.MustCompile(`^spec\.(?:jobTemplate\.spec\.)?template\.(.*)$`)
	inContainer = regexp.MustCompile(`^spec\.(?:initC|c)ontainers\[([^\]]+)\]\.(.*)$`)

	program   = regexp.MustCompile(`^(?:image$|command|args|env|volumeMounts|securityContext|workingDir)`)
	probing   = regexp.MustCompile(`^(?:\w+Probe|ports)`)
	placement = regexp.MustCompile(`^spec\.(?:nodeSelector|affinity|tolerations|topologySpread|priorityClassName|runtimeClassName|resources|volumes\[[^\]]+\]\.persistentVolumeClaim)`)
	identity  = regexp.MustCompile(`^spec\.(?:imagePullSecrets|serviceAccount)`)

	// These only rank suspects, so they match more fields than the history's classes do, such as minReplicas.
	scales   = regexp.MustCompile(`(?i)(?:replicas|instances)$`)
	versions = regexp.MustCompile(`(?i)image|version|tag$`)
)

func localOf(c v1alpha1.FieldChange, namespace string) (inventory.Local, bool) {
	object, here := strings.CutPrefix(c.Object, namespace+"/")
	kind, name, _ := strings.Cut(object, "/")
	return inventory.Local{Kind: kind, Name: name}, here
}

func (f failure) fitOf(c v1alpha1.FieldChange) fit {
	switch local, here := localOf(c, f.workload.Namespace); {
	case !here:
		return none
	case local == f.workload.Local():
		return f.fitInWorkload(c)
	case slices.Contains(f.workload.Workload.Uses, local):
		return f.fitInUsed(local, c)
	}
	return none
}

func (f failure) fitInWorkload(c v1alpha1.FieldChange) fit {
	switch match := inTemplate.FindStringSubmatch(c.Field); {
	case c.Field == change.WholeObject || c.Field == change.AnyField:
		return plausible
	case c.Field == "spec.replicas":
		return when((f.Symptom == trouble.Unschedulable || f.Symptom == rolloutStuck) && grows(c), plausible)
	case match == nil || restarts(c):
		return none
	default:
		if parts := inContainer.FindStringSubmatch(match[1]); parts != nil {
			return f.fitInContainer(parts[1], parts[2], c)
		}
		return f.fitInPod(match[1], c)
	}
}

func restarts(c v1alpha1.FieldChange) bool { return strings.HasSuffix(c.Field, "/restartedAt]") }

func grows(c v1alpha1.FieldChange) bool {
	before, _ := strconv.Atoi(c.OldValue)
	after, _ := strconv.Atoi(c.NewValue)
	return after > before
}

func (f failure) fitInPod(field string, c v1alpha1.FieldChange) fit {
	switch f.Symptom {
	case trouble.ImagePull:
		return when(identity.MatchString(field), plausible)
	case trouble.MissingConfig:
		return when(f.names(c), exact)
	case trouble.Unschedulable:
		return max(when(placement.MatchString(field), exact), possible) // A rollout needs room for one more pod.
	}
	return max(when(strings.HasPrefix(field, "spec."), plausible), possible)
}

func (f failure) fitInContainer(container, field string, c v1alpha1.FieldChange) fit {
	own := container == f.Container
	switch f.Symptom {
	case trouble.ImagePull:
		return when(own && strings.HasPrefix(field, "image"), exact)
	case trouble.MissingConfig:
		return max(when(f.names(c), exact), when(f.missing.Name == "" || strings.HasPrefix(field, "volumeMounts"), possible))
	case trouble.Unschedulable:
		return max(when(strings.HasPrefix(field, "resources."), exact), possible)
	case trouble.OutOfMemory:
		if field == "resources.limits" {
			_, lowered := loweredMemory(c)
			return when(own && lowered, exact)
		}
	case trouble.ProbeFailing:
		if own && probing.MatchString(field) {
			return exact
		}
	}
	return max(when((own || f.Container == "") && program.MatchString(field), plausible), possible)
}

// names reports whether a change made the workload refer to what is missing.
func (f failure) names(c v1alpha1.FieldChange) bool {
	mentions := func(value string) bool {
		return strings.Contains(value, strconv.Quote(f.missing.Name)) && (f.missing.Key == "" || strings.Contains(value, strconv.Quote(f.missing.Key)))
	}
	return f.missing.Name != "" && mentions(c.NewValue)
}

func (f failure) fitInUsed(used inventory.Local, c v1alpha1.FieldChange) fit {
	removed := c.ChangeType == v1alpha1.ChangeRemoved
	changes := func(key string) bool {
		return c.Field == change.AnyField || c.Field == change.WholeObject && removed ||
			strings.HasSuffix(c.Field, "ata["+key+"]") || key == "" && strings.Contains(c.Field, "ata[")
	}
	switch f.Symptom {
	case trouble.MissingConfig:
		return when(used == f.missing.Local && changes(f.missing.Key) && (removed || c.Field == change.AnyField), exact)
	case trouble.ImagePull:
		pulls := slices.Contains(f.workload.pod.ImagePullSecrets, corev1.LocalObjectReference{Name: used.Name})
		return when(used.Kind == inventory.Secret && pulls && changes("") || used.Kind == inventory.ServiceAccount, plausible)
	case trouble.Unschedulable:
		return when(used.Kind == inventory.Claim, plausible)
	case rolloutStuck:
		return when(used.Kind == inventory.ServiceAccount && removed, exact)
	}
	reads := func(source inventory.Source) bool { return source.Local == used && changes(source.Key) }
	return when(slices.ContainsFunc(inventory.SourcesOf(&f.workload.pod), reads), plausible)
}

// fitBehind is how well a change of a custom resource explains what its operator then wrote.
func fitBehind(owner, written v1alpha1.FieldChange) fit {
	switch {
	case scales.MatchString(owner.Field) != scales.MatchString(written.Field):
		return possible
	case change.ChangesImage(written) && versions.MatchString(owner.Field):
		return exact
	}
	return plausible
}

func when(condition bool, f fit) fit {
	if condition {
		return f
	}
	return none
}

// loweredMemory describes a change of limits that leaves less memory.
func loweredMemory(c v1alpha1.FieldChange) (description string, lowered bool) {
	var before, after corev1.ResourceList
	// A value that is absent leaves its list empty.
	_, _ = json.Unmarshal([]byte(c.OldValue), &before), json.Unmarshal([]byte(c.NewValue), &after)
	subject, _, _ := strings.Cut(c.Description, ": ")
	switch was, is := before.Memory(), after.Memory(); {
	case is.IsZero() || !strings.HasSuffix(c.Field, ".resources.limits"):
		return "", false
	case was.IsZero():
		return fmt.Sprintf("%s: memory limit set to %s", subject, is), true
	default:
		return fmt.Sprintf("%s: memory limit lowered from %s to %s", subject, was, is), is.Cmp(*was) < 0
	}
}
