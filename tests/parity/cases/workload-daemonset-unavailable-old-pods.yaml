apiVersion: kubesandbox/v1
kind: Scenario
title: Old pods that are not ready are replaced at once, and use up maxUnavailable
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 1Gi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: node2}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: node3}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: node4}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}}
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node5}, status: {allocatable: {cpu: '4', memory: 1Gi}}, spec: {unschedulable: true}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 50%}}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:3', resources: {requests: {memory: 2Gi}}}]}}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {updateStrategy: {rollingUpdate: {maxUnavailable: 2}}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:4', resources: {requests: {memory: 3Gi}}}]}}}}}
