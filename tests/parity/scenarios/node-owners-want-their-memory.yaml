# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
# The pods use 4088Mi, then 4148Mi, and at the end exactly 4096Mi.
apiVersion: kubesandbox/v1
kind: Scenario
title: When the pods that requested the memory start to use it, the pod without requests is evicted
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
    metadata:
      name: pod3
      annotations: {kubesandbox/memory: 2Gi}
    spec:
      containers:
      - {name: app, image: 'app:1'}
- run: {seconds: 63}
- use: {selector: tier=db, memory: 1020Mi, over: 20m}
- run: {seconds: 1260}
- expect:
    name: pod3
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
- use: {selector: tier=db, memory: 1050Mi}
- run: {seconds: 60}
- expect:
    name: pod3
    has:
      status:
        phase: Failed
        reason: Evicted
        message: 'The node was low on resource: memory. Threshold quantity: 100Mi, available: 48Mi. Container app was using 2Gi, request is 0,
          has larger consumption of memory. '
        conditions:
        - {type: DisruptionTarget, status: 'True', reason: TerminationByKubelet}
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
        - {type: MemoryPressure, status: 'True'}
- use: {selector: tier=db, memory: 2Gi, over: 30m}
- run: {seconds: 2400}
- expect:
    selector: tier=db
    count: 2
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: pod3
    has:
      status: {phase: Failed, reason: Evicted}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'False'}
