apiVersion: kubesandbox/v1
kind: Scenario
title: 10 GiB free, and no room for 6
summary: The cluster has memory to spare, yet the pod stays Pending. Who has to make way?

chapters:
- title: Free, but in crumbs
  steps: 7
  select: default/model-1
  text: >-
    Six nodes of 16 GiB, in three zones, have 10 GiB unrequested between them. Along comes `model-1`
    and asks for 6.
  outcome: >-
    Pending. A pod needs all its memory on one node, and no node has more than 3 GiB. The scheduler never
    moves running pods to gather the crumbs. `Why, and fixes` finds the one move that would, and can
    rearrange automatically, which stock Kubernetes cannot. Undo before you go on.
- title: Pull rank
  steps: 7
  speed: 1
  select: default/model-1
  text: >-
    Create it again with top priority. `batch` has the lowest priority here, then `thumbnails`, then
    `cache`.
  predict:
    question: Who goes?
    choices:
    - Nobody, since the scheduler never stops a pod
    - One `batch` pod
    - Both `batch` pods, to free 6 GiB
    answer: 2
  outcome: The scheduler preempted one `batch` pod. Its replacement took the last crumb in `east`.
- title: A budget shields the weakest
  steps: 7
  speed: 1
  select: default/model-2
  text: >-
    Both `batch` pods would be next. Give them a PodDisruptionBudget that keeps one running, then add
    `model-2`.
  outcome: "`thumbnails` paid instead. Keeping a budget counts for more than the victim's priority."
- title: Spread out
  steps: 4
  speed: 1
  select: default/model-3
  text: >-
    Now `thumbnails` is the cheapest victim. But `model-3` has a topology spread constraint: keep the
    models even across zones.
  outcome: Only `west` had no model yet, so `cache` lost a pod, despite its higher priority.
- title: Affinity has the last word
  steps: 4
  speed: 1
  select: default/model-4
  text: >-
    `model-4` has a required node affinity for `east`, where the only possible victims are the `batch` pods
    with the budget.
  predict:
    question: Which gives way?
    choices:
    - The budget
    - The affinity
    - Neither, so `model-4` stays Pending
    answer: 1
  outcome: >-
    The budget. Preemption keeps budgets only when it has a choice, and the affinity left it none.

steps:
# Free, but in crumbs: first a 10 GiB database on every node...
- apply:
  - &node
    apiVersion: v1
    kind: Node
    metadata: {name: east-1, labels: {topology.kubernetes.io/zone: east}}
    status:
      allocatable: {cpu: 8, memory: 16Gi}
  - {<<: *node, metadata: {name: east-2, labels: {topology.kubernetes.io/zone: east}}}
  - {<<: *node, metadata: {name: north-1, labels: {topology.kubernetes.io/zone: north}}}
  - {<<: *node, metadata: {name: north-2, labels: {topology.kubernetes.io/zone: north}}}
  - {<<: *node, metadata: {name: west-1, labels: {topology.kubernetes.io/zone: west}}}
  - {<<: *node, metadata: {name: west-2, labels: {topology.kubernetes.io/zone: west}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: normal}, value: 10}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: top}, value: 1000}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: database}
    spec:
      replicas: 6
      selector: {matchLabels: {app: database}}
      template:
        metadata: {labels: {app: database}}
        spec:
          priorityClassName: top
          containers:
          - {name: app, image: "database:1", resources: {requests: {memory: 10Gi}}}
- run: {until: settled}
# ...then one smaller pod beside each.
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: batch}
    spec:
      replicas: 2
      selector: {matchLabels: {app: batch}}
      template:
        metadata: {labels: {app: batch}}
        spec:
          nodeSelector: {topology.kubernetes.io/zone: east}
          containers:
          - {name: app, image: "batch:1", resources: {requests: {memory: 3Gi}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: thumbnails}
    spec:
      replicas: 2
      selector: {matchLabels: {app: thumbnails}}
      template:
        metadata: {labels: {app: thumbnails}}
        spec:
          priorityClassName: normal
          nodeSelector: {topology.kubernetes.io/zone: north}
          containers:
          - {name: app, image: "thumbnails:1", resources: {requests: {memory: 5Gi}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cache}
    spec:
      replicas: 2
      selector: {matchLabels: {app: cache}}
      template:
        metadata: {labels: {app: cache}}
        spec:
          priorityClassName: high
          nodeSelector: {topology.kubernetes.io/zone: west}
          containers:
          - {name: app, image: "cache:1", resources: {requests: {memory: 5Gi}}}
- run: {until: settled}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: model-1, labels: {app: model}}
    spec:
      containers: &six-gib
      - {name: app, image: "model:1", resources: {requests: {memory: 6Gi}}}
- run: {until: settled}
- expect: {name: model-1, has: {status: {phase: Pending, conditions: [{reason: Unschedulable}]}}}

# Pull rank: a pod's priority cannot be changed, so it is made anew.
- delete: {name: model-1}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: model-1, labels: {app: model}}
    spec: {priorityClassName: top, containers: *six-gib}
- run: {seconds: 0.5}
- expect: {selector: app=batch, has: {status: {conditions: [{reason: PreemptionByScheduler}]}}}
- run: {seconds: 5.5}
- expect: {name: model-1, has: {status: {phase: Running}}}
- expect: {selector: app=batch, count: 2, has: {status: {phase: Running}}}

# A budget shields the weakest
- apply:
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: batch}
    spec:
      minAvailable: 1
      selector: {matchLabels: {app: batch}}
- run: {seconds: 1}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: model-2, labels: {app: model}}
    spec: {priorityClassName: top, containers: *six-gib}
- run: {seconds: 6}
- expect: {name: model-2, has: {status: {phase: Running}}}
- expect: {selector: app=batch, count: 2, has: {status: {phase: Running}}}
- expect: {selector: app=thumbnails, count: 1, has: {status: {phase: Running}}}

# Spread out
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: model-3, labels: {app: model}}
    spec:
      priorityClassName: top
      containers: *six-gib
      topologySpreadConstraints:
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: model}}
- run: {seconds: 6}
- expect: {name: model-3, has: {status: {phase: Running}}}
- expect: {selector: app=cache, count: 1, has: {status: {phase: Running}}}

# Affinity has the last word
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: model-4, labels: {app: model}}
    spec:
      priorityClassName: top
      containers: *six-gib
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: topology.kubernetes.io/zone, operator: In, values: [east]}
- run: {seconds: 6}
- expect: {name: model-4, has: {status: {phase: Running}}}
- expect: {selector: app=batch, count: 0, has: {status: {phase: Running}}}

challenge:
  text: >-
    The cluster is back where it began, and `model` is Pending again. This time it may not pull rank. Gather
    the crumbs yourself, so that every pod runs.
  steps:
  - delete: {selector: app=model, force: true}
  - delete: {kind: PodDisruptionBudget, name: batch}
  - run: {seconds: 30}
  - apply:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: model}
      spec:
        replicas: 1
        selector: {matchLabels: {app: model}}
        template:
          metadata: {labels: {app: model}}
          spec: {containers: *six-gib}
  - run: {seconds: 10}
  goals:
  - text: "`model` runs with 6 GiB and no priority class"
    expect:
      selector: app=model
      has:
        spec: {priority: 0, containers: [{resources: {requests: {memory: 6Gi}}}]}
        status: {phase: Running}
  - text: All the other pods run, at their old sizes
    expect:
    - selector: app=database
      count: 6
      has: {spec: {containers: [{resources: {requests: {memory: 10Gi}}}]}, status: {phase: Running}}
    - selector: app=batch
      count: 2
      has: {spec: {containers: [{resources: {requests: {memory: 3Gi}}}]}, status: {phase: Running}}
    - selector: app=thumbnails
      count: 2
      has: {spec: {containers: [{resources: {requests: {memory: 5Gi}}}]}, status: {phase: Running}}
    - selector: app=cache
      count: 2
      has: {spec: {containers: [{resources: {requests: {memory: 5Gi}}}]}, status: {phase: Running}}
  - text: There are still six nodes of 16 GiB
    expect:
    - {kind: Node, count: 6}
    - {kind: Node, count: 6, has: {status: {allocatable: {memory: 16Gi}}}}
  hints:
  - Which pod would fit into the gap on another node?
  - Both `batch` pods fit on one node. A deleted pod's replacement cannot land on a cordoned node.
  - Cordon `east-1` and delete its `batch` pod, or drain the node. Let the cluster settle, then uncordon it.
  solution:
  - drain: {name: east-1}
  - patch: {kind: Node, name: east-1, patch: {spec: {unschedulable: false}}}
