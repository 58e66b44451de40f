# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
apiVersion: kubesandbox/v1
kind: Scenario
title: The kubelet refuses a nodeName pod that does not fit, but for a critical one it preempts the smallest pod that is enough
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
      name: g
      annotations: {kubesandbox/memory: 100Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 500m, memory: 2Gi}
          limits: {cpu: 500m, memory: 2Gi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: b1
      annotations: {kubesandbox/memory: 100Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 1Gi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: b2
      annotations: {kubesandbox/memory: 100Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 512Mi}
- run: {seconds: 30}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: late}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 1Gi}
      nodeName: node1
- run: {seconds: 30}
- expect:
    name: late
    has:
      status:
        phase: Failed
        reason: OutOfmemory
        message: 'Pod was rejected: Node didn''t have enough resource: memory, requested: 1073741824, used: 3758096384, capacity: 4294967296'
- expect:
    name: b2
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: critical}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 1Gi}
      nodeName: node1
      priorityClassName: system-node-critical
- run: {seconds: 90}
- expect:
    name: b2
    has:
      status: {phase: Failed, reason: Preempting, message: Preempted in order to admit critical pod}
- expect:
    name: critical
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
- expect:
    name: b1
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: late
    has:
      status: {phase: Failed}
