# The first spell of 60 s is too short to count.
# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
apiVersion: kubesandbox/v1
kind: Scenario
title: A soft threshold raises MemoryPressure at once but evicts only after an unbroken grace period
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
          evictionSoft:
            memory.available: 500Mi
          evictionSoftGracePeriod:
            memory.available: 1m30s
          evictionMaxPodGracePeriod: 20
        kubesandbox/memory: 300Mi
    status:
      capacity: {cpu: '4', memory: 4608Mi}
  - apiVersion: v1
    kind: Pod
    metadata: {name: a}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 1000Mi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: b
      annotations: {kubesandbox/memory: 2500Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 2Gi}
- run: {seconds: 63}
- expect:
    kind: Node
    name: node1
    has:
      status:
        allocatable: {memory: 4Gi}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'False'}
- use: {name: a, memory: 1400Mi}
- run: {seconds: 60}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'True'}
- expect:
    name: a
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: b
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- use: {name: a, memory: 1000Mi}
- run: {seconds: 40}
- use: {name: a, memory: 1400Mi}
- run: {seconds: 75}
- expect:
    name: a
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: b
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- run: {seconds: 85}
- expect:
    name: b
    has:
      status:
        phase: Failed
        reason: Evicted
        message: 'The node was low on resource: memory. Threshold quantity: 500Mi, available: 408Mi. Container app was using 2500Mi, request is
          2Gi, has larger consumption of memory. '
- expect:
    name: a
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- run: {seconds: 200}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'True'}
- run: {seconds: 130}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'False'}
- expect:
    name: a
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
