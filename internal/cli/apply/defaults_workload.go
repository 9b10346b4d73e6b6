package apply

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func workloadDefaults(part any) {
	switch p := part.(type) {
	case *appsv1.DeploymentSpec:
		orNew(&p.Replicas, 1)
		orNew(&p.RevisionHistoryLimit, 10)
		orNew(&p.ProgressDeadlineSeconds, 600)
		if or(&p.Strategy.Type, appsv1.RollingUpdateDeploymentStrategyType); p.Strategy.Type == appsv1.RollingUpdateDeploymentStrategyType {
			orNew(&p.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
		}
	case *appsv1.RollingUpdateDeployment:
		orNew(&p.MaxUnavailable, intstr.FromString("25%"))
		orNew(&p.MaxSurge, intstr.FromString("25%"))
	case *appsv1.StatefulSetSpec:
		orNew(&p.Replicas, 1)
		orNew(&p.RevisionHistoryLimit, 10)
		or(&p.PodManagementPolicy, appsv1.OrderedReadyPodManagement)
		orNew(&p.PersistentVolumeClaimRetentionPolicy, appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
		if p.UpdateStrategy.Type == "" {
			p.UpdateStrategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
			orNew(&p.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
		}
	case *appsv1.RollingUpdateStatefulSetStrategy:
		orNew(&p.Partition, 0)
		orNew(&p.MaxUnavailable, intstr.FromInt32(1))
	case *appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy:
		or(&p.WhenDeleted, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
		or(&p.WhenScaled, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
	case *appsv1.DaemonSetSpec:
		orNew(&p.RevisionHistoryLimit, 10)
		if or(&p.UpdateStrategy.Type, appsv1.RollingUpdateDaemonSetStrategyType); p.UpdateStrategy.Type == appsv1.RollingUpdateDaemonSetStrategyType {
			orNew(&p.UpdateStrategy.RollingUpdate, appsv1.RollingUpdateDaemonSet{})
		}
	case *appsv1.RollingUpdateDaemonSet:
		orNew(&p.MaxUnavailable, intstr.FromInt32(1))
		orNew(&p.MaxSurge, intstr.FromInt32(0))
	case *appsv1.ReplicaSetSpec:
		orNew(&p.Replicas, 1)
	case *corev1.ReplicationController:
		orNew(&p.Spec.Replicas, 1)
		if len(p.Labels) == 0 && p.Spec.Template != nil {
			p.Labels = p.Spec.Template.Labels
		}
		if len(p.Spec.Selector) == 0 && p.Spec.Template != nil {
			p.Spec.Selector = p.Spec.Template.Labels
		}
	case *batchv1.CronJobSpec:
		or(&p.ConcurrencyPolicy, batchv1.AllowConcurrent)
		orNew(&p.Suspend, false)
		orNew(&p.SuccessfulJobsHistoryLimit, 3)
		orNew(&p.FailedJobsHistoryLimit, 1)
	case *batchv1.Job:
		jobDefaults(p)
	case *batchv1.PodFailurePolicyOnPodConditionsPattern:
		or(&p.Status, corev1.ConditionTrue)
	}
}

// jobDefaults do not apply to a CronJob's template.
func jobDefaults(job *batchv1.Job) {
	spec := &job.Spec
	if spec.Parallelism == nil {
		orNew(&spec.Completions, 1)
	}
	orNew(&spec.Parallelism, 1)
	if spec.BackoffLimitPerIndex == nil {
		orNew(&spec.BackoffLimit, 6)
	}
	orNew(&spec.CompletionMode, batchv1.NonIndexedCompletion)
	orNew(&spec.Suspend, false)
	orNew(&spec.ManualSelector, false)
	if spec.PodFailurePolicy != nil {
		orNew(&spec.PodReplacementPolicy, batchv1.Failed)
	}
	orNew(&spec.PodReplacementPolicy, batchv1.TerminatingOrFailed)
	if len(job.Labels) == 0 {
		job.Labels = spec.Template.Labels
	}
}
