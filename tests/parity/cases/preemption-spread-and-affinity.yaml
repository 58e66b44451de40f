apiVersion: kubesandbox/v1
kind: Scenario
title: Preemption can cure a skew, and never removes a pod that the newcomer must join
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: a1, labels: {topology.kubernetes.io/zone: a}}, status: {allocatable: {cpu: '4', memory: 4Gi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: b1, labels: {topology.kubernetes.io/zone: b}}, status: {allocatable: {cpu: '4', memory: 6Gi}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: mid}, value: 10}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: web-1, labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1Gi}}}], nodeSelector: {topology.kubernetes.io/zone: a}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: anchor, labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 6Gi}}}], nodeSelector: {topology.kubernetes.io/zone: b}, priorityClassName: high}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: web-2, labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1Gi}}}], priorityClassName: mid, topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: cache, labels: {app: cache}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 3Gi}}}]}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: friend}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 2Gi}}}], priorityClassName: high, affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cache}}}]}}}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: loner, labels: {app: loner}}, spec: {containers: [{name: app, image: 'app:1'}], priorityClassName: high, nodeSelector: {topology.kubernetes.io/zone: a}, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: web}}}]}}}}
