apiVersion: kubesandbox/v1
kind: Scenario
seed: 0
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node-1
      annotations:
        kubesandbox/kubelet: 'kubeReserved: {memory: 412Mi}'
    status:
      capacity:
        cpu: 4
        memory: 4.5Gi
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: db
    spec:
      replicas: 1
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: db
      template:
        metadata:
          labels:
            app: db
          annotations:
            kubesandbox/memory: 1450Mi
        spec:
          containers:
          - name: app
            image: db:1
            resources:
              requests:
                cpu: 1
                memory: 1536Mi
              limits:
                cpu: 1
                memory: 1536Mi
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: api
    spec:
      replicas: 1
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: api
      template:
        metadata:
          labels:
            app: api
          annotations:
            kubesandbox/memory: 600Mi
        spec:
          containers:
          - name: app
            image: api:1
            resources:
              requests:
                memory: 1Gi
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: scraper
    spec:
      replicas: 1
      selector:
        matchLabels:
          app: scraper
      template:
        metadata:
          labels:
            app: scraper
          annotations:
            kubesandbox/memory: 500Mi
        spec:
          containers:
          - name: app
            image: scraper:1
- run:
    seconds: 10
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: cache
    spec:
      replicas: 1
      strategy:
        type: Recreate
      selector:
        matchLabels:
          app: cache
      template:
        metadata:
          labels:
            app: cache
          annotations:
            kubesandbox/memory: 500Mi
        spec:
          containers:
          - name: app
            image: cache:1
            resources:
              limits:
                cpu: 500m
                memory: 1Gi
- run:
    seconds: 10
- use:
    selector: app=api
    memory: 1782579200
    over: 600s0ms
- run:
    seconds: 600
- delete:
    kind: Deployment
    name: scraper
- run:
    seconds: 330
- use:
    kind: Node
    name: node-1
    memory: 2097152000
    over: 600s0ms
- run:
    seconds: 620
