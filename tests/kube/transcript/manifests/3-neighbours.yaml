apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: batch}
  spec:
    replicas: 2
    selector: {matchLabels: {app: batch}}
    template:
      metadata: {labels: {app: batch}}
      spec:
        nodeSelector: {topology.kubernetes.io/zone: east}
        containers: [{name: app, image: "batch:1", resources: {requests: {memory: 4Gi}}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: thumbnails}
  spec:
    replicas: 2
    selector: {matchLabels: {app: thumbnails}}
    template:
      metadata: {labels: {app: thumbnails}}
      spec:
        priorityClassName: normal
        nodeSelector: {topology.kubernetes.io/zone: north}
        containers: [{name: app, image: "thumbnails:1", resources: {requests: {memory: 4Gi}}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cache}
  spec:
    replicas: 2
    selector: {matchLabels: {app: cache}}
    template:
      metadata: {labels: {app: cache}}
      spec:
        priorityClassName: high
        nodeSelector: {topology.kubernetes.io/zone: west}
        containers: [{name: app, image: "cache:1", resources: {requests: {memory: 5Gi}}}]
