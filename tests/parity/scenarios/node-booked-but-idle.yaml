# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
apiVersion: kubesandbox/v1
kind: Scenario
title: A fully requested node takes no more requests, yet a pod without any may use the idle memory and is left alone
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
- run: {seconds: 13}
- expect:
    kind: Node
    name: node1
    has:
      status:
        allocatable: {memory: 4Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: pod3
      annotations: {kubesandbox/memory: 2Gi}
    spec:
      containers:
      - {name: app, image: 'app:1'}
  - apiVersion: v1
    kind: Pod
    metadata: {name: pod4}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 64Mi}
- run: {seconds: 60}
- expect:
    name: pod3
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: pod4
    has:
      status:
        phase: Pending
        conditions:
        - {type: PodScheduled, status: 'False', reason: Unschedulable}
- apply:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node2
      annotations:
        kubesandbox/kubelet: |
          kubeReserved:
            memory: 412Mi
        kubesandbox/memory: 300Mi
    status:
      capacity: {cpu: '4', memory: 4608Mi}
- run: {seconds: 3600}
- expect:
    selector: tier=db
    count: 2
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: pod3
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: pod4
    has:
      spec: {nodeName: node2}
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
