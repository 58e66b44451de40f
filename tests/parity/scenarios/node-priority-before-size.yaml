# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
# Each `use` brings the pods to 4150Mi.
apiVersion: kubesandbox/v1
kind: Scenario
title: Eviction takes pods above their request first, by priority and then by excess, whatever their QoS class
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
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: high}
    value: 1000
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: {name: low}
    value: -10
  - apiVersion: v1
    kind: Pod
    metadata:
      name: be
      annotations: {kubesandbox/memory: 1500Mi}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      priorityClassName: high
  - apiVersion: v1
    kind: Pod
    metadata:
      name: a
      annotations: {kubesandbox/memory: 300Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 500Mi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: b
      annotations: {kubesandbox/memory: 1300Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 1000Mi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: g
      annotations: {kubesandbox/memory: 750Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 500m, memory: 1000Mi}
          limits: {cpu: 500m, memory: 1000Mi}
      priorityClassName: low
- run: {seconds: 63}
- use: {name: a, memory: 600Mi}
- run: {seconds: 60}
- expect:
    name: b
    has:
      status:
        phase: Failed
        reason: Evicted
        message: 'The node was low on resource: memory. Threshold quantity: 100Mi, available: 46Mi. Container app was using 1300Mi, request is
          1000Mi, has larger consumption of memory. '
- expect:
    name: a
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: be
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: g
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- use: {name: be, memory: 2800Mi}
- run: {seconds: 60}
- expect:
    name: a
    has:
      status:
        phase: Failed
        reason: Evicted
        message: 'The node was low on resource: memory. Threshold quantity: 100Mi, available: 46Mi. Container app was using 600Mi, request is
          500Mi, has larger consumption of memory. '
- expect:
    name: be
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: g
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- use: {name: be, memory: 3400Mi}
- run: {seconds: 60}
- expect:
    name: be
    has:
      status:
        phase: Failed
        reason: Evicted
        message: 'The node was low on resource: memory. Threshold quantity: 100Mi, available: 46Mi. Container app was using 3400Mi, request is
          0, has larger consumption of memory. '
- expect:
    name: g
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
