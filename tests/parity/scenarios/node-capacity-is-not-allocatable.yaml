# The default hard threshold keeps 100Mi back.
apiVersion: kubesandbox/v1
kind: Scenario
title: Two 2Gi pods do not fit a 4Gi node, but two 2G pods do
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node1}
    status:
      capacity: {cpu: '4', memory: 4Gi}
- run: {seconds: 10}
- expect:
    kind: Node
    name: node1
    has:
      status:
        allocatable: {memory: 3996Mi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: first}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 2Gi}
- run: {seconds: 10}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: second}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {memory: 2Gi}
- run: {seconds: 600}
- expect:
    name: first
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: second
    has:
      status:
        phase: Pending
        conditions:
        - {type: PodScheduled, status: 'False', reason: Unschedulable}
- delete: {name: second}
- delete: {name: first}
- run: {seconds: 30}
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: decimal}
    spec:
      replicas: 2
      selector:
        matchLabels: {app: decimal}
      template:
        metadata:
          labels: {app: decimal}
        spec:
          containers:
          - name: app
            image: app:1
            resources:
              requests: {memory: 2G}
- run: {seconds: 600}
- expect:
    selector: app=decimal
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
