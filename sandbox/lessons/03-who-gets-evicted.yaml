apiVersion: kubesandbox/v1
kind: Scenario
title: Who gets evicted?
summary: Two pods booked the whole node and sit idle. A third booked nothing and uses half of it.

chapters:
- title: Booked solid, half empty
  steps: 3
  select: default/freeloader
  text: >-
    Two databases request 2 GiB each, all that the node has to give, and use 250 MiB. `freeloader`
    requests nothing and uses 2 GiB. Let an hour pass.
  outcome: >-
    Nothing happens. The scheduler only adds up requests, so a pod with none fits even a full node. And
    any pod may use memory that its owner leaves idle.
- title: The owners come home
  steps: 5
  speed: 60
  select: default/freeloader
  text: >-
    Over ten minutes the databases grow to 1,500 MiB each, still within their requests. Watch the lower
    bar reach the eviction line.
  predict:
    question: Which pod has to go?
    choices:
    - A database, since they are the ones that grew
    - "`freeloader`, which did not grow at all"
    - None, since a running pod keeps its place
    answer: 2
  outcome: >-
    The kubelet evicted `freeloader`, the only pod using more than it requested. The pods that grew were
    never at risk.
- title: Once more, from the top
  steps: 6
  select: default/freeloader
  text: The databases calm down, the node's MemoryPressure lifts, and a new `freeloader` moves in.
  outcome: Everything is as it was at the start.
- title: No time to be polite
  steps: 5
  speed: 1
  select: default/freeloader
  text: >-
    The same growth, in five seconds. The kubelet looks every ten, and the line is only 100 MiB from the
    edge.
  predict:
    question: What happens this time?
    choices:
    - "`freeloader` is evicted again"
    - A database is OOM-killed
    - "`freeloader` is OOM-killed"
    answer: 3
  outcome: >-
    The kernel got there first: `freeloader` was OOM-killed, not evicted. It stays on the node, restarts,
    and is killed again. The kubelet never saw any pressure.

steps:
# Booked solid, half empty
- apply:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node-1
      annotations:
        # Less this, and the 100Mi eviction margin, 4Gi is left for pods.
        kubesandbox/kubelet: "kubeReserved: {memory: 412Mi}"
    status:
      capacity: {cpu: 4, memory: 4.5Gi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: orders-db
      labels: {tier: db}
      annotations: {kubesandbox/memory: 250Mi}  # what it really uses
    spec: &database
      containers:
      - name: db
        image: db:1
        resources:
          requests: {memory: 2Gi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: users-db
      labels: {tier: db}
      annotations: {kubesandbox/memory: 250Mi}
    spec: *database
  - &freeloader
    apiVersion: v1
    kind: Pod
    metadata:
      name: freeloader
      annotations: {kubesandbox/memory: 2Gi}
    spec:
      containers:
      - {name: app, image: "freeloader:1"}
- run: {seconds: 3600}
- expect: &all-running {count: 3, has: {status: {phase: Running}}}

# The owners come home
- use: {selector: tier=db, memory: 1500Mi, over: 10m}
- run: {seconds: 600}
- expect: {name: freeloader, has: {status: {phase: Failed, reason: Evicted}}}
- expect: {kind: Node, has: {status: {conditions: [{type: MemoryPressure, status: "True"}]}}}
- expect: &databases-unharmed
    selector: tier=db
    count: 2
    has: {status: {phase: Running, containerStatuses: [{restartCount: 0}]}}

# Once more, from the top
- use: {selector: tier=db, memory: 250Mi}
- delete: {name: freeloader}
- run: {seconds: 300}
- apply: [*freeloader]
- run: {seconds: 60}
- expect: *all-running

# No time to be polite
- use: {selector: tier=db, memory: 1500Mi, over: 5s}
- run: {seconds: 8}
- expect:
    name: freeloader
    has: {status: {phase: Running, containerStatuses: [{lastState: {terminated: {reason: OOMKilled}}}]}}
- expect: {kind: Node, has: {status: {conditions: [{type: MemoryPressure, status: "False"}]}}}
- expect: *databases-unharmed

challenge:
  text: >-
    `freeloader` is back as a Deployment, and a second node has joined. The databases will grow again. Make
    sure that the scheduler never puts `freeloader` in their way.
  steps:
  - delete: {name: freeloader}
  - use: {selector: tier=db, memory: 250Mi}
  - run: {seconds: 330}
  - apply:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: freeloader}
      spec:
        replicas: 1
        strategy: {type: Recreate}
        selector: {matchLabels: {app: freeloader}}
        template:
          metadata:
            labels: {app: freeloader}
            annotations: &usage {kubesandbox/memory: 2Gi}
          spec:
            containers:
            - {name: app, image: "freeloader:1"}
  - run: {seconds: 10}
  - apply:
    - apiVersion: v1
      kind: Node
      metadata: {name: node-2}
      status:
        capacity: {cpu: 4, memory: 4Gi}
  - run: {seconds: 10}
  trial:
  # A new pod, while node-2 is closed: it must wait rather than move in with the databases.
  - patch: {kind: Node, name: node-1, patch: {spec: {unschedulable: false}}}
  - patch: {kind: Node, name: node-2, patch: {spec: {unschedulable: true}}}
  - delete: {selector: app=freeloader}
  - run: {seconds: 10}
  - patch: {kind: Node, name: node-2, patch: {spec: {unschedulable: false}}}
  - use: {selector: tier=db, memory: 1500Mi, over: 10m}
  - run: {seconds: 660}
  goals:
  - text: Both databases grow to 1,500 MiB unharmed
    expect: *databases-unharmed
  - text: A new `freeloader` pod waits for a node with room, and is never evicted or killed
    expect:
    - selector: app=freeloader
      has: {metadata: {annotations: *usage}, status: {phase: Running, containerStatuses: [{restartCount: 0}]}}
    - {count: 0, has: {status: {reason: Evicted}}}
  - text: There are still two nodes
    expect: {kind: Node, count: 2}
  hints:
  - Moving the pod once is not enough. Why does the scheduler think that it fits on `node-1`?
  - Give `freeloader` a memory request that matches what it uses, 2Gi.
  solution:
  - patch:
      kind: Deployment
      name: freeloader
      patch: {spec: {template: {spec: {containers: [{name: app, resources: {requests: {memory: 2Gi}}}]}}}}
