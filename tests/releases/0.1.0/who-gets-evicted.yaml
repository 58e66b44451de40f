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
  - apiVersion: v1
    kind: Pod
    metadata:
      name: orders-db
      labels:
        tier: db
      annotations:
        kubesandbox/memory: 250Mi
    spec:
      containers:
      - name: db
        image: db:1
        resources:
          requests:
            memory: 2Gi
  - apiVersion: v1
    kind: Pod
    metadata:
      name: users-db
      labels:
        tier: db
      annotations:
        kubesandbox/memory: 250Mi
    spec:
      containers:
      - name: db
        image: db:1
        resources:
          requests:
            memory: 2Gi
  - apiVersion: v1
    kind: Pod
    metadata:
      name: freeloader
      annotations:
        kubesandbox/memory: 2Gi
    spec:
      containers:
      - name: app
        image: freeloader:1
- run:
    seconds: 3600
- use:
    selector: tier=db
    memory: 1572864000
    over: 600s0ms
- run:
    seconds: 600
- use:
    selector: tier=db
    memory: 262144000
- delete:
    name: freeloader
- run:
    seconds: 300
- apply:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: freeloader
      annotations:
        kubesandbox/memory: 2Gi
    spec:
      containers:
      - name: app
        image: freeloader:1
- run:
    seconds: 60
- use:
    selector: tier=db
    memory: 1572864000
    over: 5s0ms
- run:
    seconds: 8
