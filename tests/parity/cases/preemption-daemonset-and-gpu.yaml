apiVersion: kubesandbox/v1
kind: Scenario
title: A DaemonSet pod preempts on its own node, and a GPU is won from a lower priority
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 4Gi, nvidia.com/gpu: '2'}}}
  - {apiVersion: v1, kind: Node, metadata: {name: node2}, status: {allocatable: {cpu: '4', memory: 2Gi, pods: '2'}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: -5, globalDefault: true}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: g1}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {nvidia.com/gpu: '2'}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: s1}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 100Mi}}}], nodeSelector: {kubernetes.io/hostname: node2}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: s2}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1900Mi}}}], nodeSelector: {kubernetes.io/hostname: node2}}}
- apply:
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 500Mi}}}], priorityClassName: system-node-critical}}}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: g2}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {nvidia.com/gpu: '1'}}}], priorityClassName: high}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: g3}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {nvidia.com/gpu: '3'}}}], priorityClassName: high}}
- delete: {kind: PriorityClass, name: high}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: g4}, spec: {containers: [{name: app, image: 'app:1'}], priorityClassName: high}}
