apiVersion: kubesandbox/v1
kind: Scenario
title: A RuntimeClass steers its pods, and host ports clash by address and protocol
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1, labels: {sandbox: on-demand}}, status: {allocatable: {cpu: '4', memory: 8Gi}}, spec: {taints: [{key: sandbox, effect: NoSchedule}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: node2}, status: {allocatable: {cpu: '4', memory: 6Gi, hugepages-2Mi: 8Mi}}}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, handler: kata, scheduling: {nodeSelector: {sandbox: on-demand}, tolerations: [{key: sandbox, operator: Exists}]}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: k1}, spec: {containers: [{name: app, image: 'app:1'}], runtimeClassName: kata}}
  - {apiVersion: v1, kind: Pod, metadata: {name: k2}, spec: {containers: [{name: app, image: 'app:1'}], runtimeClassName: kata, nodeSelector: {sandbox: other}}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: h1}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 53, hostPort: 53, hostIP: 10.0.0.1}]}]}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: h2}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 53, hostPort: 53, hostIP: 10.0.0.2}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: h3}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 53, hostPort: 53, protocol: UDP}]}]}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: h4}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 53}]}], hostNetwork: true}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: huge}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {memory: 1Gi, hugepages-2Mi: 10Mi}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: odd}, spec: {containers: [{name: app, image: 'app:1'}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: sandbox, operator: Gt, values: [x]}]}]}}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: empty}, spec: {containers: [{name: app, image: 'app:1'}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}}}
- patch: {kind: Pod, name: empty, patch: {spec: {tolerations: [{key: sandbox, operator: Exists}]}}}
