# The checks fall 30, 90, 320, 410, 600 and 750 s after the failure.
# A pod with `deletionGracePeriodSeconds` is Terminating.
apiVersion: kubesandbox/v1
kind: Scenario
title: Five minutes after a node is lost its Deployment pod is replaced; its StatefulSet pod waits until the Node is deleted
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node1}
    status:
      capacity: {cpu: '4', memory: 8Gi}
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
          - {name: app, image: 'app:1'}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 1
      serviceName: db
      selector:
        matchLabels: {app: db}
      template:
        metadata:
          labels: {app: db}
        spec:
          containers:
          - {name: app, image: 'app:1'}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent}
    spec:
      selector:
        matchLabels: {app: agent}
      template:
        metadata:
          labels: {app: agent}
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
- expect:
    selector: app=web
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: db-0
    has:
      spec: {nodeName: node1}
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    selector: app=agent
    count: 3
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- fail: {name: node1}
- run: {seconds: 30}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: Ready, status: 'True'}
- run: {seconds: 60}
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
        - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
- expect:
    kind: Node
    name: node1
    has:
      spec:
        taints:
        - {key: node.kubernetes.io/unreachable, effect: NoExecute}
- expect:
    selector: app=web
    has:
      status:
        phase: Running
        conditions:
        - {type: Ready, status: 'False'}
- run: {seconds: 230}
- expect: {selector: app=web, count: 1}
- expect:
    selector: app=web
    count: 0
    has:
      metadata: {deletionGracePeriodSeconds: 30}
- expect:
    name: db-0
    count: 0
    has:
      metadata: {deletionGracePeriodSeconds: 30}
- run: {seconds: 90}
- expect:
    selector: app=web
    has:
      metadata: {deletionGracePeriodSeconds: 30}
      spec: {nodeName: node1}
- expect:
    selector: app=web
    has:
      status:
        phase: Running
        conditions:
        - {type: Ready, status: 'True'}
- expect:
    name: db-0
    has:
      metadata: {deletionGracePeriodSeconds: 30}
      spec: {nodeName: node1}
      status:
        conditions:
        - {type: DisruptionTarget, status: 'True', reason: DeletionByTaintManager}
- run: {seconds: 190}
- expect: {selector: app=web, count: 2}
- expect: {selector: app=db, count: 1}
- expect:
    name: db-0
    has:
      metadata: {deletionGracePeriodSeconds: 30}
      spec: {nodeName: node1}
- expect: {selector: app=agent, count: 3}
- expect:
    selector: app=agent
    count: 0
    has:
      metadata: {deletionGracePeriodSeconds: 30}
- delete: {kind: Node, name: node1}
- run: {seconds: 150}
- expect:
    name: db-0
    has:
      status:
        phase: Running
        conditions:
        - {type: Ready, status: 'True'}
- expect:
    name: db-0
    count: 0
    has:
      spec: {nodeName: node1}
- expect: {selector: app=web, count: 1}
- expect: {selector: app=agent, count: 2}
