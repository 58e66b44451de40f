# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
apiVersion: kubesandbox/v1
kind: Scenario
title: When the system takes the memory and no pod is above its request, the one closest to it goes, though it is Guaranteed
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
      name: pod-x
      annotations: {kubesandbox/memory: 1500Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 2Gi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: pod-y
      annotations: {kubesandbox/memory: 1000Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 500m, memory: 1Gi}
          limits: {cpu: 500m, memory: 1Gi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: pod-z
      annotations: {kubesandbox/memory: 550Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 1Gi}
- run: {seconds: 63}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'False'}
- use: {kind: Node, name: node1, memory: 1500Mi}
- run: {seconds: 60}
- expect:
    name: pod-y
    has:
      status:
        phase: Failed
        reason: Evicted
        message: 'The node was low on resource: memory. Threshold quantity: 100Mi, available: 58Mi. '
        qosClass: Guaranteed
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'True'}
- run: {seconds: 600}
- expect:
    name: pod-x
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: pod-z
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
