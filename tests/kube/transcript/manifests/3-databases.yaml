apiVersion: v1
kind: List
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: database}
  spec:
    replicas: 6
    selector: {matchLabels: {app: database}}
    template:
      metadata: {labels: {app: database}}
      spec:
        priorityClassName: top
        containers: [{name: app, image: "database:1", resources: {requests: {memory: 10Gi}}}]
