apiVersion: kubesandbox/v1
kind: Scenario
title: Make way
summary: The node is full and another pod arrives. Will the scheduler stop a running one?

chapters:
- title: A full house
  steps: 3
  text: >-
    One node has 8 GiB, and four pods book 2 GiB each. The two `shop` pods have high priority, and `batch`
    has normal. `notebook` has low priority, and no controller.
  outcome: While every pod fits, priority makes no difference to the scheduler.
- title: Among equals
  steps: 4
  select: default/report
  text: "`report` needs 2 GiB too. Its priority is low, like that of `notebook`."
  predict:
    question: What happens to `report`?
    choices:
    - It takes the place of `notebook`, which is older
    - It stays Pending
    - It is refused
    answer: 2
  outcome: It waits. A pod can preempt only pods of strictly lower priority.
- title: Rush hour
  steps: 5
  speed: 1
  text: Scale `shop` to three.
  predict:
    question: What happens to the third `shop` pod?
    choices:
    - It waits, since the scheduler never stops a pod
    - It runs, and `notebook` goes back to Pending
    - It runs, and `notebook` is gone for good
    answer: 3
  outcome: >-
    The scheduler deleted `notebook`, the pod with the lowest priority. A victim is not paused or moved. Only
    a controller would make a new one.
- title: A bigger guest
  steps: 4
  select: default/training
  text: "`training` has high priority, like `shop`, and needs 4 GiB."
  predict:
    question: Which pods are preempted?
    choices:
    - None
    - "`batch`, as a start"
    - "`batch` and one `shop` pod"
    answer: 1
  outcome: >-
    None. `training` outranks only `batch`, and 2 GiB would not be enough. The scheduler preempts only on a
    node where the pod would then fit.

steps:
# A full house
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node-1}
    status:
      allocatable: {cpu: 4, memory: 8Gi}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: normal}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop}
    spec:
      replicas: 2
      strategy: {type: Recreate}
      selector: {matchLabels: {app: shop}}
      template:
        metadata: {labels: {app: shop}}
        spec:
          priorityClassName: high
          containers:
          - {name: app, image: "shop:1", resources: &two-gib {requests: {memory: 2Gi}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: batch}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: batch}}
      template:
        metadata: {labels: {app: batch}}
        spec:
          priorityClassName: normal
          containers:
          - {name: app, image: "batch:1", resources: *two-gib}
  - apiVersion: v1
    kind: Pod
    metadata: {name: notebook}
    spec:
      priorityClassName: low
      containers:
      - {name: app, image: "notebook:1", resources: *two-gib}
- run: {seconds: 10}
- expect: {count: 4, has: &running {status: {phase: Running}}}

# Among equals
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: report}
    spec:
      priorityClassName: low
      containers:
      - {name: app, image: "report:1", resources: *two-gib}
- run: {seconds: 10}
- expect: {name: report, has: &waiting {status: {phase: Pending, conditions: [{reason: Unschedulable}]}}}
- expect: {name: notebook, has: *running}

# Rush hour
- patch: {kind: Deployment, name: shop, patch: {spec: {replicas: 3}}}
- run: {seconds: 6}
- expect: {selector: app=shop, count: 3, has: *running}
- expect: {selector: app=batch, has: *running}
- expect: {name: notebook, count: 0}

# A bigger guest
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: training}
    spec:
      priorityClassName: high
      containers:
      - {name: app, image: "training:1", resources: {requests: {memory: 4Gi}}}
- run: {seconds: 60}
- expect: {name: training, has: *waiting}
- expect: {selector: "app in (shop,batch)", count: 4, has: *running}

challenge:
  text: >-
    `payments` is new, and must run. So must all three `shop` pods. `batch` can wait, though its owner has
    just given it high priority. Change only priority classes.
  steps:
  - delete: {name: report}
  - delete: {name: training}
  - patch: {kind: Deployment, name: batch, patch: {spec: {template: {spec: {priorityClassName: high}}}}}
  - run: {seconds: 10}
  - apply:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: payments}
      spec:
        replicas: 1
        strategy: {type: Recreate}
        selector: {matchLabels: {app: payments}}
        template:
          metadata: {labels: {app: payments}}
          spec:
            containers:
            - {name: app, image: "payments:1", resources: *two-gib}
  - run: {seconds: 10}
  trial:
  # `batch` is offered the room first, so that luck decides nothing.
  - delete: {selector: "app in (shop,payments)", force: true}
  goals:
  - text: "`payments` runs, even after a restart"
    expect:
      selector: app=payments
      has: {<<: *running, spec: &full-size {containers: [{resources: *two-gib}]}}
  - text: Three `shop` pods run
    expect: {selector: app=shop, count: 3, has: {<<: *running, spec: *full-size}}
  - text: "`batch` is Pending, and waits for room"
    expect:
      selector: app=batch
      has: {spec: *full-size, status: {conditions: [{reason: Unschedulable}]}}
  hints:
  - A pod with no priority class has priority 0, which is below `low`.
  - "`payments` has to outrank `batch`. No class is above `high`, so one change is not enough."
  - Give `batch` the class `low`, and `payments` the class `high`.
  solution:
  - patch: {kind: Deployment, name: batch, patch: {spec: {template: {spec: {priorityClassName: low}}}}}
  - patch: {kind: Deployment, name: payments, patch: {spec: {template: {spec: {priorityClassName: high}}}}}
