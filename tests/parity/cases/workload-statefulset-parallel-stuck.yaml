apiVersion: kubesandbox/v1
kind: Scenario
title: A Parallel StatefulSet stops at a broken update, and scales down past an unhealthy pod
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 3, podManagementPolicy: Parallel}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: log}, spec: {selector: {matchLabels: {app: log}}, template: {metadata: {labels: {app: log}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 3, updateStrategy: {type: RollingUpdate}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:2', resources: {requests: {memory: 64Gi}}}]}}}}}
- patch: {kind: StatefulSet, name: log, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:2', resources: {requests: {memory: 64Gi}}}]}}}}}
- delete: {name: db-0}
- delete: {name: log-0}
- patch: {kind: StatefulSet, name: db, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:3', resources: null}]}}}}}
- patch: {kind: StatefulSet, name: log, patch: {spec: {replicas: 2}}}
- patch: {name: log-1, patch: {metadata: {labels: {app: other}}}}
