apiVersion: kubesandbox/v1
kind: Scenario
title: "“But my numbers fit”"
summary: Three pods of 256 MiB fit a 1 GiB quota. So why is the rollout refused, twice?

chapters:
- title: The sums add up
  steps: 3
  text: >-
    The quota allows 1 GiB of memory limits. `api` has two pods of 256 MiB, and a rollout may add a
    third. A neighbour, `reports`, holds 256 MiB more.
  outcome: 768 MiB is held, which leaves just enough for the extra pod.
- title: A container that says nothing
  steps: 5
  speed: 10
  text: >-
    Roll out version 2, which adds a tiny `log-shipper` container with no limits. Then create the same
    pod by hand, to hear the API server's answer directly.
  predict:
    question: What does the API server say to the new pod?
    choices:
    - Accepted, since 256 MiB is left
    - Refused, since the quota is used up
    - Refused, since a container states no limits
    answer: 3
  outcome: >-
    `must specify`: under a quota on limits, every container has to state them. And since half the pods
    may be unavailable, one old pod is already gone.
- title: Defaults to the rescue?
  steps: 5
  speed: 10
  text: >-
    Add a LimitRange that gives 512 MiB to any container that asks for nothing, and wait for the
    ReplicaSet to retry. The quota's meter shows which pods hold it.
  predict:
    question: Does the rollout go on now?
    choices:
    - No, the new pod is now too big for the quota
    - Yes, every container now has limits
    - Yes, the LimitRange takes the quota's place
    answer: 1
  outcome: >-
    `exceeded quota`: a new pod now weighs 256 + 512 MiB. The old `api` pod and `reports` hold 512 MiB,
    so that makes 1,280 of 1,024.
- title: Say what you need
  steps: 4
  speed: 1
  text: Give `log-shipper` a limit of its own, 64 MiB. Watch the meter as the pods change over.
  outcome: >-
    The rollout finishes, at 896 MiB. Quota counts every container of every pod in the namespace, and
    defaults count too.

steps:
# The sums add up
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node-1}
    status:
      capacity: {cpu: 2, memory: 2Gi}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: team-limits}
    spec:
      hard: {limits.cpu: 1, limits.memory: 1Gi}
  - apiVersion: v1
    kind: Pod
    metadata: {name: reports}
    spec:
      containers:
      - name: reports
        image: reports:1
        resources:
          limits: {cpu: 125m, memory: 256Mi}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      replicas: 2
      strategy:
        rollingUpdate: {maxSurge: 1, maxUnavailable: 50%}
      selector:
        matchLabels: {app: api}
      template:
        metadata:
          labels: {app: api}
        spec:
          containers:
          - name: api
            image: api:1
            resources: &api-size
              requests: {cpu: 125m, memory: 128Mi}
              limits: {cpu: 125m, memory: 256Mi}
- run: {until: settled}
- expect: {kind: ResourceQuota, name: team-limits, has: {status: {used: {limits.memory: 768Mi}}}}

# A container that says nothing
- patch:
    kind: Deployment
    name: api
    patch:
      spec:
        template:
          spec: &version-2
            containers:
            - {name: api, image: "api:2", resources: *api-size}
            - {name: log-shipper, image: "log-shipper:1"}
- run: {seconds: 50}
- expect:
    kind: Deployment
    name: api
    has: {status: {readyReplicas: 1, conditions: [{type: ReplicaFailure, reason: FailedCreate}]}}
- apply:
  - &by-hand
    apiVersion: v1
    kind: Pod
    metadata: {name: api-by-hand}
    spec: *version-2
- expect: {refused: 403, message: "must specify limits.cpu for: log-shipper"}

# Defaults to the rescue?
- apply:
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: defaults}
    spec:
      limits:
      - type: Container
        default: {cpu: 125m, memory: 512Mi}
- run: {seconds: 50}
- expect: {selector: app=api, count: 1}
- apply: [*by-hand]
- expect: {refused: 403, message: "exceeded quota: team-limits, requested: limits.memory=768Mi"}

# Say what you need
- patch:
    kind: Deployment
    name: api
    patch:
      spec:
        template:
          spec:
            containers:
            - name: log-shipper
              resources:
                limits: {cpu: 50m, memory: 64Mi}
- run: {seconds: 8}
- expect: {kind: Deployment, name: api, has: {status: {updatedReplicas: 2, readyReplicas: 2}}}
- expect: {kind: ResourceQuota, name: team-limits, has: {status: {used: {limits.memory: 896Mi}}}}

challenge:
  text: >-
    Version 3 came with `maxUnavailable: 0`, and its rollout is stuck. Get rollouts moving for good, within
    the same quota.
  steps:
  - patch:
      kind: Deployment
      name: api
      patch:
        spec:
          strategy:
            rollingUpdate: {maxUnavailable: 0}
          template: {spec: {containers: [{name: api, image: "api:3"}]}}
  - run: {seconds: 30}
  trial:
  - patch:
      kind: Deployment
      name: api
      patch: {spec: {template: {spec: {containers: [{name: api, image: "api:4"}]}}}}
  goals:
  - text: The next version reaches both `api` pods, with `log-shipper`
    expect:
      selector: app=api
      count: 2
      has: {spec: {containers: [{image: "api:4"}, {name: log-shipper}]}, status: {phase: Running}}
  - text: "`reports` still runs"
    expect: {name: reports, has: {status: {phase: Running}}}
  - text: The quota still allows 1 GiB
    expect: {kind: ResourceQuota, name: team-limits, has: {spec: {hard: {limits.memory: 1Gi}}}}
  hints:
  - A new pod needs 320 MiB of quota, and 128 MiB is left. No old pod may go until a new one is ready.
  - There is no room for a third pod, so an old one has to go first.
  - In the YAML of the Deployment `api`, set `maxUnavailable` to 1.
  solution:
  - patch: {kind: Deployment, name: api, patch: {spec: {strategy: {rollingUpdate: {maxUnavailable: 1}}}}}
