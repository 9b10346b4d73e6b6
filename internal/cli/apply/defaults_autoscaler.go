package apply

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
)

const defaultCPUPercent int32 = 80

func autoscalerDefaults(part any) {
	switch p := part.(type) {
	case *autoscalingv1.HorizontalPodAutoscaler:
		orNew(&p.Spec.MinReplicas, 1)
		if p.Annotations["autoscaling.alpha.kubernetes.io/metrics"] == "" {
			orNew(&p.Spec.TargetCPUUtilizationPercentage, defaultCPUPercent)
		}
	case *autoscalingv2.HorizontalPodAutoscalerSpec:
		orNew(&p.MinReplicas, 1)
		if len(p.Metrics) == 0 {
			p.Metrics = []autoscalingv2.MetricSpec{{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{
				Name: corev1.ResourceCPU, Target: autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(defaultCPUPercent)},
			}}}
		}
	case *autoscalingv2.HorizontalPodAutoscalerBehavior:
		fourPods := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PodsScalingPolicy, Value: 4, PeriodSeconds: 15}
		allPods := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PercentScalingPolicy, Value: 100, PeriodSeconds: 15}
		scalingDefaults(&p.ScaleUp, fourPods, allPods)
		scalingDefaults(&p.ScaleDown, allPods)
		orNew(&p.ScaleUp.StabilizationWindowSeconds, 0)
	}
}

func scalingDefaults(rules **autoscalingv2.HPAScalingRules, policies ...autoscalingv2.HPAScalingPolicy) {
	orNew(rules, autoscalingv2.HPAScalingRules{})
	orNew(&(*rules).SelectPolicy, autoscalingv2.MaxChangePolicySelect)
	if (*rules).Policies == nil {
		(*rules).Policies = policies
	}
}
