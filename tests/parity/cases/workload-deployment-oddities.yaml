apiVersion: kubesandbox/v1
kind: Scenario
title: A deleted ReplicaSet comes back, overlapping selectors keep apart, and scaling to zero ends a stuck rollout
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 4Gi}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1Gi}}}]}}, revisionHistoryLimit: 0}}
- delete: {kind: ReplicaSet, selector: app=web}
- apply:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: twin}, spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 100Mi}}}]}}}}
- patch: {kind: Deployment, name: web, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:2', resources: {requests: {memory: 5Gi}}}]}}}}}
- patch: {kind: Deployment, name: web, patch: {spec: {replicas: 0}}}
- patch: {kind: Deployment, name: web, patch: {spec: {replicas: 1}}}
- apply:
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: sets}, spec: {hard: {count/replicasets.apps: '2'}}}
- patch: {kind: Deployment, name: web, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:3', resources: {requests: {memory: 1Gi}}}]}}}}}
