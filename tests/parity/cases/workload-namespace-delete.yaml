apiVersion: kubesandbox/v1
kind: Scenario
title: Deleting a namespace deletes what is in it, and frees its room
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 4Gi}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: team}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: team}, spec: {hard: {pods: '5'}}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: team}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1Gi}}}]}}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: bare, namespace: team}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1Gi}}}]}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: team}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: waits}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 3Gi}}}]}}
- delete: {kind: Namespace, name: team}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: late, namespace: team}, spec: {containers: [{name: app, image: 'app:1'}]}}
- apply:
  - {apiVersion: v1, kind: Namespace, metadata: {name: team}}
  - {apiVersion: v1, kind: Pod, metadata: {name: late, namespace: team}, spec: {containers: [{name: app, image: 'app:1'}]}}
- delete: {kind: Namespace, name: default}
- delete: {kind: Namespace, name: absent}
