package pods

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Advise says why turning a live workload into its target leaves pods as they are, and what to run.
// It returns "" if the pods need nothing. Selected has a StatefulSet's pods, and is not needed for other kinds.
func Advise(live, target Workload, selected []corev1.Pod, changed Configuration) string {
	if live.desired == 0 && live.total == 0 && !target.paused {
		return ""
	}
	newTemplate := !equality.Semantic.DeepEqual(live.template, target.template)
	outdated := slices.DeleteFunc(live.running(selected), func(pod corev1.Pod) bool { return !newTemplate && live.upToDate(pod) })
	var advice []string
	if newTemplate || live.mixed() {
		advice = append(advice, target.heldBack(outdated))
	}
	switch {
	case !newTemplate:
		advice = append(advice, target.staleConfiguration("running pods", changed))
	case live.mixed(): // The restored template may be the one that the older pods still run.
		advice = append(advice, target.staleConfiguration("pods that already run the restored template", changed))
	}
	return strings.Join(slices.DeleteFunc(advice, func(text string) bool { return text == "" }), ". Also, ")
}

// heldBack says what keeps Kubernetes from replacing the pods of another template, if anything does.
func (w Workload) heldBack(outdated []corev1.Pod) string {
	unready := slices.DeleteFunc(slices.Clone(outdated), ready)
	switch {
	case w.paused:
		return "it is paused, so its pods keep their template until you run: " + w.command("rollout resume")
	case w.onDelete:
		return "its update strategy is OnDelete, so a pod keeps its template until you delete it: " + w.deletion(outdated)
	case w.ordered && len(unready) > 0:
		return "a StatefulSet replaces no pod while one is not ready, not even that one; if it stays so, run: " + w.deletion(unready)
	case w.partition > 0:
		return fmt.Sprintf(`its first %d pods are below its partition, and keep their template until you run: %s -p '{"spec":{"updateStrategy":{"rollingUpdate":{"partition":0}}}}'`,
			w.partition, w.command("patch"))
	}
	return ""
}

func (w Workload) staleConfiguration(subject string, changed Configuration) string {
	switch r := w.readings(changed); {
	case r.atStart.Len() > 0:
		return fmt.Sprintf("%s read %s only when they start; if any started after the snapshot, run: %s", subject, Some(sets.List(r.atStart)), w.restart())
	case r.mounted.Len() > 0:
		return fmt.Sprintf("%s get the files of %s in about a minute; if the program reads them only when it starts, run: %s", subject, Some(sets.List(r.mounted)), w.restart())
	}
	return ""
}

// restart returns the command that replaces every pod.
func (w Workload) restart() string {
	switch {
	case w.paused:
		return w.command("rollout resume") + " && " + w.command("rollout restart")
	case w.onDelete || w.partition > 0:
		return w.deletion(nil)
	}
	return w.command("rollout restart")
}

// deletion returns the command that deletes the given pods, or all if none is given.
func (w Workload) deletion(pods []corev1.Pod) string {
	if len(pods) == 1 {
		return fmt.Sprintf("kubectl delete pod %s -n %s", pods[0].Name, w.Namespace)
	}
	if len(pods) == 0 {
		return fmt.Sprintf("kubectl delete pod NAME -n %s, one at a time, for each pod of kubectl get pods -n %[1]s -l '%s'", w.Namespace, w.Selector)
	}
	var names []string
	for _, pod := range pods {
		names = append(names, pod.Name)
	}
	return fmt.Sprintf("kubectl delete pod NAME -n %s, one at a time, for %s", w.Namespace, Some(names))
}
