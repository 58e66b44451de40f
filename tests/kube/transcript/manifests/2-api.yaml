apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: reports}
  spec:
    containers: [{name: reports, image: "reports:1", resources: {limits: {cpu: 125m, memory: 256Mi}}}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api}
  spec:
    replicas: 2
    strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 50%}}
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec:
        containers:
        - name: api
          image: api:1
          resources: {requests: {cpu: 125m, memory: 128Mi}, limits: {cpu: 125m, memory: 256Mi}}
