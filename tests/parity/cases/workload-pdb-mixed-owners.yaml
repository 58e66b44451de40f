apiVersion: kubesandbox/v1
kind: Scenario
title: A budget over several controllers, over none, and over every pod
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, selector: {matchLabels: {app: x, part: db}}, template: {metadata: {labels: {app: x, part: db}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3, selector: {matchLabels: {app: x, part: web}}, template: {metadata: {labels: {app: x, part: web}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: x}, spec: {selector: {matchLabels: {app: x}}, maxUnavailable: 30%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: nobody}, spec: {selector: {matchLabels: {app: nobody}}, minAvailable: 1}}
- apply:
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, maxUnavailable: 1}}
- evict: {selector: app=agent}
- patch: {kind: Deployment, name: web, patch: {spec: {replicas: 1}}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: stray, labels: {app: x}}, spec: {containers: [{name: app, image: 'app:1'}]}}
- evict: {name: stray}
- apply:
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, spec: {selector: {}, minAvailable: 100%}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: blank}, spec: {minAvailable: 1}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: neither}, spec: {selector: {matchLabels: {app: x}}}}
- evict: {name: db-0}
