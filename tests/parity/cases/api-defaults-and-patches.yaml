apiVersion: kubesandbox/v1
kind: Scenario
title: Defaults are filled in, lists merge by key, and kubectl apply removes what it set before
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: full}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {cpu: 0.5, memory: 1024Mi}}, ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}, env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}], volumes: [{name: a}, {name: b, configMap: {name: x}}, {name: c, secret: {secretName: x}}, {name: d, hostPath: {path: /x}}]}}
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'app:1', env: [{name: A, value: '1'}, {name: B, value: '2'}]}]}}}}
- patch: {kind: Deployment, name: web, patch: {spec: {template: {spec: {containers: [{name: app, env: [{name: A, $patch: delete}, {name: C, value: '3'}]}, {name: side, image: side}]}}}}}
- patch: {kind: Deployment, name: web, patch: {spec: {strategy: {$retainKeys: [type], type: Recreate}}}}
- apply: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: text}, spec: {replicas: 2, selector: {matchLabels: {app: text}}, template: {metadata: {labels: {app: text}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 1Gi}}}], nodeSelector: {kubernetes.io/hostname: node1}}}}}
- apply: |
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: text}, spec: {selector: {matchLabels: {app: text}}, template: {metadata: {labels: {app: text}}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}}}]}}}}
