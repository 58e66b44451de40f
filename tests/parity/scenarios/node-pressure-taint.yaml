# node1: allocatable 4096Mi, all pods together limited to 4196Mi, 300Mi used outside pods.
# web grows by 1Mi/s. The pods pass 4096Mi after 44 s and again after 244 s; the checks fall at 30, 120, 300, 510 and 640 s.
apiVersion: kubesandbox/v1
kind: Scenario
title: An evicted pod's replacement is kept off the node until 5 minutes after the last pressure, although it is Burstable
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
      name: db
      annotations: {kubesandbox/memory: 3340Mi}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 3400Mi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: scratch
      annotations: {kubesandbox/memory: 200Mi}
    spec:
      containers:
      - {name: app, image: 'app:1'}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: app:1
            resources:
              requests: {memory: 512Mi}
- run: {seconds: 63}
- use: {selector: app=web, memory: 812Mi, over: 5m}
- run: {seconds: 30}
- expect:
    name: scratch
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
- run: {seconds: 90}
- expect:
    name: scratch
    has:
      status: {phase: Failed, reason: Evicted}
- expect:
    selector: app=web
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    kind: Node
    name: node1
    has:
      spec:
        taints:
        - {key: node.kubernetes.io/memory-pressure, effect: NoSchedule}
- run: {seconds: 180}
- expect:
    selector: app=web
    has:
      status: {phase: Failed, reason: Evicted}
- expect:
    selector: app=web
    has:
      status:
        phase: Pending
        conditions:
        - {type: PodScheduled, status: 'False', reason: Unschedulable}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: tolerant}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 64Mi}
      tolerations:
      - {key: node.kubernetes.io/memory-pressure, operator: Exists}
- run: {seconds: 210}
- expect:
    name: tolerant
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    selector: app=web
    has:
      status:
        phase: Pending
        conditions:
        - {type: PodScheduled, status: 'False', reason: Unschedulable}
- expect:
    kind: Node
    name: node1
    has:
      spec:
        taints:
        - {key: node.kubernetes.io/memory-pressure, effect: NoSchedule}
- run: {seconds: 130}
- expect:
    kind: Node
    name: node1
    count: 0
    has:
      spec:
        taints:
        - {key: node.kubernetes.io/memory-pressure, effect: NoSchedule}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'False'}
- expect:
    selector: app=web
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    selector: app=web
    has:
      status: {phase: Failed, reason: Evicted}
- expect:
    name: db
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
