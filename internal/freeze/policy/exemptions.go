package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/platform/username"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	user   = "request.userInfo.username"
	groups = "request.userInfo.?groups.orValue([])"

	serviceAccountPrefix = "system:serviceaccount:"
	kubeSystemPrefix     = serviceAccountPrefix + "kube-system:"
)

var controlPlaneUsers = []string{
	"system:apiserver", "system:kube-controller-manager", "system:kube-scheduler", "system:cloud-controller-manager",
}

// controllerAccounts lists the service accounts of Kubernetes' own controllers.
// Exempting all of kube-system would also exempt deployment tools that have an account there, such as a remote Argo CD.
var controllerAccounts = strings.Fields(`
	attachdetach-controller bootstrap-signer certificate-controller cloud-controller-manager
	clusterrole-aggregation-controller cronjob-controller daemon-set-controller deployment-controller
	device-taint-eviction-controller disruption-controller endpoint-controller endpointslice-controller
	endpointslicemirroring-controller ephemeral-volume-controller expand-controller generic-garbage-collector
	horizontal-pod-autoscaler job-controller kube-apiserver-serving-clustertrustbundle-publisher
	legacy-service-account-token-cleaner namespace-controller
	node-controller persistent-volume-binder pod-garbage-collector podcertificaterequestcleaner
	pv-protection-controller pvc-protection-controller replicaset-controller replication-controller
	resource-claim-controller resourcequota-controller root-ca-cert-publisher route-controller
	selinux-warning-controller service-account-controller service-cidrs-controller service-controller
	statefulset-controller storage-version-migrator-controller token-cleaner ttl-after-finished-controller
	ttl-controller validatingadmissionpolicy-status-controller volumeattributesclass-protection-controller`)

// IsKubernetes reports whether a user is the control plane, or one of its controllers.
func IsKubernetes(name string) bool {
	account, inKubeSystem := strings.CutPrefix(name, kubeSystemPrefix)
	return slices.Contains(controlPlaneUsers, name) || inKubeSystem && slices.Contains(controllerAccounts, account)
}

// IsController reports whether a user is one of those that plans let keep the cluster running.
func (p Platform) IsController(name string) bool {
	return IsKubernetes(name) || slices.ContainsFunc(p.Operators, func(operator v1alpha1.OperatorExemption) bool { return operator.User == name })
}

// ParseOperator reads USER=RESOURCE,RESOURCE.
func ParseOperator(text string) (v1alpha1.OperatorExemption, error) {
	i := strings.LastIndex(text, "=")
	if i <= 0 || i == len(text)-1 {
		return v1alpha1.OperatorExemption{}, fmt.Errorf("%q must be USER=RESOURCE[,RESOURCE...]", text)
	}
	return v1alpha1.OperatorExemption{User: text[:i], Resources: strings.Split(text[i+1:], ",")}, nil
}

// entriesOf returns an operator's resources as group/resource, followed by nothing, by /subresource, or by :name.
func entriesOf(operator v1alpha1.OperatorExemption) (entries []string) {
	for _, text := range operator.Resources {
		end := strings.IndexAny(text+"/", "/:")
		resource, group, _ := strings.Cut(text[:end], ".")
		entries = append(entries, group+"/"+resource+text[end:])
	}
	return entries
}

// listedForOperator is true if an operator writes a resource that its exemption lists.
func listedForOperator(operators []v1alpha1.OperatorExemption) string {
	// Several accounts usually share one list of resources.
	usersOf := map[string][]string{}
	var users []string
	for _, operator := range operators {
		users = append(users, operator.User)
		entries := list(entriesOf(operator))
		usersOf[entries] = append(usersOf[entries], operator.User)
	}
	var pairs []string
	for _, entries := range slices.Sorted(maps.Keys(usersOf)) {
		pairs = append(pairs, "["+list(usersOf[entries])+", "+entries+"]")
	}
	// The lookup spares everyone else the loop.
	return user + " in " + list(sortedSet(users)) + " &&\n[" + strings.Join(pairs, ",\n") + "].exists(operator, " + user + ` in operator[0] &&
[request.resource.resource, "*"].map(resource, request.resource.group + "/" + resource).exists(resource, ` + anyOf(
		"resource in operator[1]",
		`resource + "/" + `+subresource+" in operator[1]",
		`resource + ":" + request.?name.orValue("") in operator[1]`,
	) + "))"
}

// partlyListedForOperator is true if an operator changes only the part of a resource that its exemption lists as /metadata
// or /replicas. It returns "" if no exemption has either.
func partlyListedForOperator(operators []v1alpha1.OperatorExemption) string {
	var cases []string
	for _, part := range []struct{ suffix, changesOnly string }{{"/metadata", changesOnlyMetadata}, {"/replicas", changesOnlyReplicas}} {
		var listed []string
		for _, operator := range operators {
			for _, entry := range entriesOf(operator) {
				if resource, isPart := strings.CutSuffix(entry, part.suffix); isPart {
					listed = append(listed, operator.User+" "+resource)
				}
			}
		}
		if len(listed) > 0 {
			cases = append(cases, allOf(`[request.resource.resource, "*"].exists(resource, `+
				user+` + " " + request.resource.group + "/" + resource in `+list(listed)+")", part.changesOnly))
		}
	}
	if len(cases) == 0 {
		return ""
	}
	return anyOf(cases...)
}

// byNetworkAgents is true when Multus or OVN-Kubernetes annotates a pod, which both do through its status.
// Each has one user for each node.
var byNetworkAgents = allOf(isResource("", "pods"), `["system:multus", "system:ovn-nodes"].exists(g, g in `+groups+")", subresource+` == "status"`, relabelsPod)

// selfHealing is true for Kubernetes' own controllers, for kubelets, and for operators that write a resource which
// their exemption lists.
func selfHealing(operators []v1alpha1.OperatorExemption, operatorsOnlyIf string) string {
	healers := []string{
		user + " in " + list(controlPlaneUsers),
		fmt.Sprintf("(%[1]s.startsWith(%[2]s) && %[1]s.substring(%[3]d) in %[4]s)",
			user, quote(kubeSystemPrefix), len(kubeSystemPrefix), list(controllerAccounts)),
		`"system:nodes" in ` + groups,
		byNetworkAgents,
	}
	if len(operators) > 0 {
		exempt := listedForOperator(operators)
		if operatorsOnlyIf != "" {
			exempt = allOf(operatorsOnlyIf, exempt)
		}
		healers = append(healers, exempt)
	}
	return anyOf(healers...)
}

// listedIn returns expressions that are true for the users, service accounts and groups in exemptions.
func listedIn(exemptions *v1alpha1.PlanExemptions) []string {
	if exemptions == nil {
		return nil
	}
	var expressions []string
	if users := ExemptUsers(*exemptions); len(users) > 0 {
		expressions = append(expressions, user+" in "+list(users))
	}
	if len(exemptions.Groups) > 0 {
		expressions = append(expressions, groups+".exists(g, g in "+list(exemptions.Groups)+")")
	}
	return expressions
}

// ExemptUsers returns the Kubernetes user names that a plan exempts one by one, with those of its service accounts.
func ExemptUsers(exemptions v1alpha1.PlanExemptions) []string {
	users := username.Readings(exemptions.Users)
	for _, account := range exemptions.ServiceAccounts {
		users = append(users, serviceAccountPrefix+strings.Replace(account, "/", ":", 1))
	}
	return users
}
