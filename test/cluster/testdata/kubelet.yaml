apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://{{.Socket}}
address: {{.Address}}
healthzPort: 0
podLogsDir: {{.PodLogs}}
volumePluginDir: /var/lib/{{.Name}}/volume-plugins
resolvConf: ""
# The kubelet shares the machine, so it manages only its containers' cgroups.
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
# With this gate the kubelet goes on when it may not change a kernel setting.
featureGates: {KubeletInUserNamespace: true}
# There is no registry to pull an image from again, and a full disk is no fault of a pod.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
