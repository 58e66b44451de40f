apiVersion: v1
kind: LimitRange
metadata: {name: defaults}
spec:
  limits:
  - type: Container
    default: {cpu: 125m, memory: 512Mi}
  - type: Pod
    max: {memory: 1Gi}
