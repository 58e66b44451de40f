apiVersion: kubesandbox/v1
kind: Scenario
title: A DaemonSet surges a node at a time, and keeps an old pod where no new one may start
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: node2}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: v1, kind: Node, metadata: {name: node3}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}
- patch: {kind: Node, name: node3, patch: {spec: {taints: [{key: busy, effect: NoSchedule}]}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:3', resources: {requests: {memory: 64Gi}}}]}}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:4', resources: null}]}}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {updateStrategy: {type: OnDelete}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:5'}]}}}}}
- delete: {selector: app=agent}
