apiVersion: kubesandbox/v1
kind: Scenario
title: A node that returns before its pods' tolerations run out keeps them
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node1}
    status:
      capacity: {cpu: '4', memory: 8Gi}
  - apiVersion: v1
    kind: Pod
    metadata: {name: solo}
    spec:
      containers:
      - {name: app, image: 'app:1'}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - {name: app, image: 'app:1'}
- run: {seconds: 30}
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node2}
    status:
      capacity: {cpu: '4', memory: 8Gi}
  - apiVersion: v1
    kind: Node
    metadata: {name: node3}
    status:
      capacity: {cpu: '4', memory: 8Gi}
- run: {seconds: 33}
- fail: {name: node1}
- run: {seconds: 240}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: Ready, status: Unknown}
- expect:
    kind: Node
    name: node1
    has:
      spec:
        taints:
        - {key: node.kubernetes.io/unreachable, effect: NoExecute}
- expect:
    name: solo
    has:
      status:
        phase: Running
        conditions:
        - {type: Ready, status: 'False'}
- expect:
    kind: Deployment
    name: web
    has:
      status: {replicas: 2, unavailableReplicas: 2}
- recover: {name: node1}
- run: {seconds: 600}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: Ready, status: 'True'}
- expect:
    kind: Node
    name: node1
    count: 0
    has:
      spec:
        taints:
        - {key: node.kubernetes.io/unreachable, effect: NoExecute}
- expect:
    kind: Node
    name: node1
    count: 0
    has:
      spec:
        taints:
        - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
- expect:
    name: solo
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        conditions:
        - {type: Ready, status: 'True'}
- expect:
    selector: app=web
    count: 2
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        conditions:
        - {type: Ready, status: 'True'}
- expect: {selector: app=web, count: 2}
