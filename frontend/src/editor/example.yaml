apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 4
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
      annotations:
        # What it really uses: 200Mi at first, 1200Mi after a minute.
        kubesandbox/memory: 0s=200Mi,1m=1200Mi
    spec:
      containers:
        - name: web
          image: nginx
          resources:
            requests: { cpu: 250m, memory: 768Mi }
            limits: { memory: 2Gi }
