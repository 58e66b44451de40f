apiVersion: v1
kind: Pod
metadata: {name: model-0, labels: {app: model, number: "0"}}
spec:
  containers: [{name: app, image: "model:1", resources: {requests: {memory: 6Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: model-1, labels: {app: model, number: "1"}}
spec:
  priorityClassName: top
  containers: [{name: app, image: "model:1", resources: {requests: {memory: 6Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: model-2, labels: {app: model, number: "2"}}
spec:
  priorityClassName: top
  containers: [{name: app, image: "model:1", resources: {requests: {memory: 6Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: model-3, labels: {app: model, number: "3"}}
spec:
  priorityClassName: top
  containers: [{name: app, image: "model:1", resources: {requests: {memory: 6Gi}}}]
  topologySpreadConstraints:
  - topologyKey: topology.kubernetes.io/zone
    maxSkew: 1
    whenUnsatisfiable: DoNotSchedule
    labelSelector: {matchLabels: {app: model}}
---
apiVersion: v1
kind: Pod
metadata: {name: model-4, labels: {app: model, number: "4"}}
spec:
  priorityClassName: top
  containers: [{name: app, image: "model:1", resources: {requests: {memory: 6Gi}}}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]
