apiVersion: kubesandbox/v1
kind: Scenario
seed: 0
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node-1
    status:
      capacity:
        cpu: 2
        memory: 4Gi
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 1
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
          annotations:
            kubesandbox/memory: 500Mi
        spec:
          containers:
          - name: app
            image: web:1
            resources:
              requests:
                memory: 2Gi
- run:
    seconds: 10
- patch:
    kind: Deployment
    name: web
    patch:
      spec:
        replicas: 2
- run:
    seconds: 10
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: report
    spec:
      replicas: 1
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: report
      template:
        metadata:
          labels:
            app: report
          annotations:
            kubesandbox/memory: 1536Mi
        spec:
          containers:
          - name: app
            image: report:1
            resources:
              requests:
                memory: 512Mi
              limits:
                memory: 8Gi
- run:
    seconds: 300
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: worker
    spec:
      replicas: 1
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: worker
      template:
        metadata:
          labels:
            app: worker
          annotations:
            kubesandbox/memory: 0s=400Mi,60s=1200Mi
        spec:
          containers:
          - name: app
            image: worker:1
            resources:
              requests:
                memory: 512Mi
              limits:
                memory: 1Gi
- run:
    seconds: 70
