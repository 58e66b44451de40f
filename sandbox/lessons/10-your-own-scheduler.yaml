apiVersion: kubesandbox/v1
kind: Scenario
title: Your own scheduler
summary: These pods name a scheduler that nobody runs. Today, that scheduler is you.

chapters:
- title: Nobody comes
  steps: 2
  select: default/web-
  text: "Two empty nodes, and two `web` pods with `schedulerName: by-hand`."
  outcome: >-
    Pending, without so much as a FailedScheduling event. The default scheduler never looks at pods
    that name another. Only the Deployment complains, ten minutes later.
- title: Be the scheduler
  steps: 2
  select: default/web-
  text: All that a scheduler has to do is bind a pod to a node. Bind both to `small`.
  outcome: The kubelet saw pods with its node's name on them, and started them.
- title: Too late to ask
  steps: 2
  text: These pods request no memory, so no scheduler can tell what they need. Patch a request into them.
  predict:
    question: What comes of the patch?
    choices:
    - The API server refuses it
    - The pods get the request, and keep running
    - The pods restart with the request
    answer: 1
  outcome: >-
    422: an ordinary update cannot change a pod's requests. Resizing in place would not help here either,
    since it may not change the pod's QoS class.
- title: Change the mould
  steps: 3
  text: Put the request into the Deployment's template instead.
  outcome: >-
    The Deployment made two new pods. They wait for you too, and the old ones serve in the meantime.
- title: Finish the rollout
  steps: 3
  select: default/web-
  text: Bind the new pods to `large`, and watch the old ones.
  outcome: The old pods are gone. Nothing was changed or moved; everything was replaced.
- title: Mind the size
  steps: 3
  select: default/giant
  text: Bind a 6 GiB pod to the 4 GiB node.
  predict:
    question: Who stops you?
    choices: [The API server, The default scheduler, The kubelet, Nobody]
    answer: 3
  outcome: >-
    Not the API server. The kubelet turned the pod down with `OutOfmemory`, and that is final: a pod is
    bound only once.

steps:
# Nobody comes
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: small}
    status:
      capacity: {cpu: 2, memory: 4Gi}
  - apiVersion: v1
    kind: Node
    metadata: {name: large}
    status:
      capacity: {cpu: 4, memory: 8Gi}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      strategy:
        rollingUpdate: {maxSurge: 2, maxUnavailable: 0}
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web, version: v1}
          annotations: {kubesandbox/memory: 800Mi}  # what each pod really uses
        spec:
          schedulerName: by-hand
          containers:
          - {name: web, image: "web:1"}
- expect: {selector: app=web, count: 2, has: {status: {phase: Pending}}}

# Be the scheduler
- bind: {selector: app=web, node: small}
- expect: {selector: app=web, count: 2, has: {spec: {nodeName: small}, status: {phase: Running}}}

# Too late to ask
- patch:
    selector: app=web
    patch:
      spec: &request
        containers:
        - name: web
          resources:
            requests: {memory: 1Gi}
- expect: {refused: 422, message: pod updates may not change fields}

# Change the mould
- patch:
    kind: Deployment
    name: web
    patch:
      spec:
        template:
          metadata:
            labels: {version: v2}
          spec: *request
- expect: {selector: version=v1, count: 2, has: {status: {phase: Running}}}
- expect: {selector: version=v2, count: 2, has: {status: {phase: Pending}}}

# Finish the rollout
- bind: {selector: version=v2, node: large}
- expect: {selector: version=v2, count: 2, has: {status: {phase: Running, qosClass: Burstable}}}
- expect: {selector: version=v1, count: 0}

# Mind the size
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: giant}
    spec:
      schedulerName: by-hand
      containers:
      - name: giant
        image: giant:1
        resources:
          requests: {memory: 6Gi}
- bind: {name: giant, node: small}
- expect: {name: giant, has: {status: {phase: Failed, reason: OutOfmemory}}}

challenge:
  text: Four more pods wait for you. Bind each to a node, so that all of them run beside `web`.
  steps:
  - delete: {name: giant}
  - apply:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: db}
      spec:
        replicas: 1
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: &db
            schedulerName: by-hand
            containers:
            - {name: app, image: "db:1", resources: {requests: {memory: 4Gi}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cache}
      spec:
        replicas: 1
        selector: {matchLabels: {app: cache}}
        template:
          metadata: {labels: {app: cache}}
          spec: &cache
            schedulerName: by-hand
            containers:
            - {name: app, image: "cache:1", resources: {requests: {memory: 2Gi}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: queue}
      spec:
        replicas: 1
        selector: {matchLabels: {app: queue}}
        template:
          metadata: {labels: {app: queue}}
          spec: &queue
            schedulerName: by-hand
            containers:
            - {name: app, image: "queue:1", resources: {requests: {memory: 1536Mi}}}
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: search}
      spec:
        replicas: 1
        selector: {matchLabels: {app: search}}
        template:
          metadata: {labels: {app: search}}
          spec: &search
            schedulerName: by-hand
            containers:
            - {name: app, image: "search:1", resources: {requests: {memory: 1536Mi}}}
  - run: {seconds: 10}
  goals:
  - text: All four run at their full size, and you placed them
    expect:
    - {selector: app=db, has: {spec: *db, status: {phase: Running}}}
    - {selector: app=cache, has: {spec: *cache, status: {phase: Running}}}
    - {selector: app=queue, has: {spec: *queue, status: {phase: Running}}}
    - {selector: app=search, has: {spec: *search, status: {phase: Running}}}
  - text: Both `web` pods still run
    expect: {selector: app=web, count: 2, has: {status: {phase: Running}}}
  - text: There are still two nodes
    expect: {kind: Node, count: 2}
  hints:
  - Place the largest pod first. If a kubelet turns a pod down, its Deployment makes you another.
  - "`small` has a little less than 4 GiB for pods, so `db` cannot go there."
  - Bind `db` and `queue` to `large`. Bind `cache` and `search` to `small`.
  solution:
  - bind: {selector: app=db, node: large}
  - bind: {selector: app=queue, node: large}
  - bind: {selector: app=cache, node: small}
  - bind: {selector: app=search, node: small}
