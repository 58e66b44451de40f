# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
# After its restart pod3 is back at what it requests, nothing, so the pods use 4000Mi.
apiVersion: kubesandbox/v1
kind: Scenario
title: Growth too fast for the eviction manager gets the pod without requests OOM-killed and restarted in place
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node1
      annotations:
        kubesandbox/kubelet: |
          kubeReserved:
            memory: 412Mi
        kubesandbox/memory: 300Mi
    status:
      capacity: {cpu: '4', memory: 4608Mi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: pod1
      labels: {tier: db}
      annotations: {kubesandbox/memory: 250Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 2Gi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: pod2
      labels: {tier: db}
      annotations: {kubesandbox/memory: 250Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 2Gi}
  - apiVersion: v1
    kind: Pod
    metadata: {name: pod3}
    spec:
      containers:
      - {name: app, image: 'app:1'}
- run: {seconds: 13}
- use: {name: pod3, memory: 2Gi}
- run: {seconds: 60}
- expect:
    name: pod3
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- use: {selector: tier=db, memory: 2000Mi}
- run: {seconds: 60}
- expect:
    name: pod3
    has:
      status:
        phase: Running
        containerStatuses:
        - name: app
          restartCount: 1
          ready: true
          lastState:
            terminated: {reason: OOMKilled, exitCode: 137}
- expect:
    selector: tier=db
    count: 2
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'False'}
- run: {seconds: 600}
- expect:
    name: pod3
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 1, ready: true}
- expect:
    selector: tier=db
    count: 2
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
