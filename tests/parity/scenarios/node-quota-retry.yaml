# Retries fall at about 164, 328 and 655 s.
# Quota is freed at 200 and 370 s; the checks fall at 200, 290, 370, 430 and 445 s.
apiVersion: kubesandbox/v1
kind: Scenario
title: A ReplicaSet does not notice freed quota until its next retry, or until it is itself changed
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node1}
    status:
      capacity: {cpu: '4', memory: 8Gi}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: pods}
    spec:
      hard: {pods: '2'}
- run: {seconds: 10}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: one}
    spec:
      containers:
      - {name: app, image: 'app:1'}
  - apiVersion: v1
    kind: Pod
    metadata: {name: two}
    spec:
      containers:
      - {name: app, image: 'app:1'}
- run: {seconds: 10}
- apply:
  - apiVersion: apps/v1
    kind: ReplicaSet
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
- run: {seconds: 200}
- expect:
    kind: ReplicaSet
    name: web
    has:
      status:
        conditions:
        - {type: ReplicaFailure, status: 'True', reason: FailedCreate}
- delete: {name: one}
- run: {seconds: 90}
- expect:
    kind: ResourceQuota
    name: pods
    has:
      status:
        used: {pods: '1'}
- expect: {selector: app=web, count: 0}
- run: {seconds: 80}
- expect:
    selector: app=web
    has:
      status: {phase: Running}
- delete: {name: two}
- run: {seconds: 60}
- expect: {selector: app=web, count: 1}
- patch:
    kind: ReplicaSet
    name: web
    patch:
      metadata:
        annotations: {nudge: '1'}
- run: {seconds: 15}
- expect:
    selector: app=web
    count: 2
    has:
      status: {phase: Running}
