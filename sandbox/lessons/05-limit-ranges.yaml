apiVersion: kubesandbox/v1
kind: Scenario
title: Defaults for everyone
summary: A LimitRange gives every container a limit. What about the pods that already run?

chapters:
- title: No numbers at all
  steps: 3
  select: default/legacy-
  text: Two `legacy` pods state no requests and no limits. Each warms up to 700 MiB.
  outcome: They are BestEffort. Nothing is booked for them, and nothing holds them back.
- title: House rules
  steps: 3
  select: default/legacy-
  text: >-
    Add a LimitRange to the namespace. Its default request is 256 MiB, and its default limit is 512 MiB.
  predict:
    question: What happens to the two pods, at 700 MiB each?
    choices:
    - They get the limit, and are OOM-killed
    - They are replaced by pods that have the limit
    - Nothing
    answer: 3
  outcome: Nothing. A LimitRange acts when a pod is created. It never goes back to those that exist.
- title: One more of the same
  steps: 4
  speed: 10
  text: Later, someone scales `legacy` to three. Its template has not changed.
  predict:
    question: How does the third pod fare?
    choices:
    - Like the other two
    - It is OOM-killed again and again
    - It is refused
    answer: 2
  outcome: >-
    It got the default limit, and is killed each time it reaches 512 MiB. The other two will go the same way
    when they are replaced. Nothing in the Deployment shows the cause.
- title: Half an answer
  steps: 3
  text: Create a pod, `search`, that requests 1 GiB and states no limit.
  predict:
    question: What happens to `search`?
    choices:
    - It is refused as invalid
    - It runs with no limit
    - It runs with a limit of 1 GiB
    answer: 1
  outcome: >-
    422. The default limit of 512 MiB was filled in, and a request may not be above the limit. A default
    does not adapt to the numbers beside it.

steps:
# No numbers at all
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node-1}
    status:
      capacity: {cpu: 2, memory: 6Gi}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: legacy}
    spec:
      replicas: 2
      selector: {matchLabels: {app: legacy}}
      template:
        metadata:
          labels: {app: legacy}
          annotations: &usage {kubesandbox/memory: "0s=300Mi,30s=700Mi"}  # what each pod really uses
        spec:
          containers:
          - {name: app, image: "legacy:1"}
- run: {seconds: 60}
- expect: &two-untouched
    count: 2
    has: {status: {phase: Running, qosClass: BestEffort, containerStatuses: [{restartCount: 0}]}}

# House rules
- apply:
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: defaults}
    spec: &rules
      limits:
      - type: Container
        defaultRequest: {memory: 256Mi}
        default: {memory: 512Mi}
- run: {seconds: 600}
- expect: *two-untouched

# One more of the same
- patch: {kind: Deployment, name: legacy, patch: {spec: {replicas: 3}}}
- run: {seconds: 80}
- expect:
    has:
      spec: {containers: [{resources: {limits: {memory: 512Mi}}}]}
      status: {containerStatuses: [{lastState: {terminated: {reason: OOMKilled}}}]}
- expect: *two-untouched

# Half an answer
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: search}
    spec: &search
      containers:
      - {name: app, image: "search:1", resources: {requests: {memory: 1Gi}}}
- expect: {refused: 422, message: must be less than or equal to memory limit}
- expect: {name: search, count: 0}

challenge:
  text: >-
    `search` is now a Deployment, and still gets no pod. Get it running, and make `legacy` safe to restart.
    Other teams rely on the LimitRange, so leave it as it is.
  steps:
  - apply:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: search}
      spec:
        replicas: 1
        selector: {matchLabels: {app: search}}
        template:
          metadata: {labels: {app: search}}
          spec: *search
  - run: {seconds: 10}
  trial:
  - delete: {selector: app=legacy}
  - run: {seconds: 600}
  goals:
  - text: Three new `legacy` pods run for ten minutes without a restart
    expect:
      selector: app=legacy
      count: 3
      has: {metadata: {annotations: *usage}, status: {phase: Running, containerStatuses: [{restartCount: 0}]}}
  - text: "`search` runs with its request of 1 GiB"
    expect:
      selector: app=search
      has: {spec: {containers: [{resources: {requests: {memory: 1Gi}}}]}, status: {phase: Running}}
  - text: The LimitRange is unchanged
    expect: {kind: LimitRange, name: defaults, has: {spec: *rules}}
  hints:
  - A default fills in only what a container leaves out.
  - Both Deployments need a memory limit of their own. 1Gi is enough for each.
  solution:
  - patch:
      kind: Deployment
      name: legacy
      patch: &own-limit
        {spec: {template: {spec: {containers: [{name: app, resources: {limits: {memory: 1Gi}}}]}}}}
  - patch: {kind: Deployment, name: search, patch: *own-limit}
