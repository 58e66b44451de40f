apiVersion: kubesandbox/v1
kind: Scenario
title: How guaranteed is Guaranteed?
summary: Memory runs short. Does BestEffort always go first, and Guaranteed last?

chapters:
- title: Three classes
  steps: 5
  select: default/db-
  text: >-
    `db` has requests equal to its limits, for both CPU and memory. `api` has only a request. `scraper`
    states nothing.
  outcome: >-
    That makes them Guaranteed, Burstable and BestEffort. Nobody picks a QoS class. It follows from the
    numbers.
- title: Only limits
  steps: 3
  select: default/cache-
  text: Add `cache`. It has limits for CPU and memory, and no requests.
  predict:
    question: Which class does `cache` get?
    choices: [BestEffort, Burstable, Guaranteed]
    answer: 3
  outcome: Guaranteed. A missing request is copied from the limit, so the two are equal.
- title: The node fills up
  steps: 4
  speed: 60
  select: default/scraper-
  text: >-
    `api` requests 1 GiB, and slowly grows to 1,700 MiB. `scraper` stays at 500 MiB. The node cannot hold
    it all.
  predict:
    question: Which pod does the kubelet evict?
    choices:
    - "`scraper`, which is BestEffort"
    - "`api`, which is Burstable"
    - "`cache`, which came last"
    answer: 2
  outcome: >-
    `api`. The kubelet does not rank by class. Pods above their request go first, and among them the lowest
    priority. Then it takes the one furthest above, and `api` was over by more than 600 MiB.
- title: Nobody is over
  steps: 6
  speed: 90
  select: default/db-
  text: >-
    Remove `scraper`, and let a new `api` pod start. Now `db` uses 1,450 MiB of its 1,536, `api` 600 of
    1,024 and `cache` 500 of 1,024. Then a system daemon on the node begins to leak.
  predict:
    question: Every pod is within its request. Which one is evicted?
    choices:
    - "`db`, which is Guaranteed"
    - "`api`, the only Burstable pod"
    - None of them
    answer: 1
  outcome: >-
    `db`, Guaranteed as it is. The node was short, so some pod had to go. Their priorities are equal, and
    `db` was closest to its request.

steps:
# Three classes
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
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: db}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: db}}
      template:
        metadata:
          labels: {app: db}
          annotations: &db-usage {kubesandbox/memory: 1450Mi}  # what it really uses
        spec:
          containers:
          - name: app
            image: db:1
            resources:
              requests: {cpu: 1, memory: 1536Mi}
              limits: {cpu: 1, memory: 1536Mi}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: api}}
      template:
        metadata:
          labels: {app: api}
          annotations: {kubesandbox/memory: 600Mi}
        spec:
          containers:
          - {name: app, image: "api:1", resources: {requests: {memory: 1Gi}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: scraper}
    spec:
      replicas: 1
      selector: {matchLabels: {app: scraper}}
      template:
        metadata:
          labels: {app: scraper}
          annotations: {kubesandbox/memory: 500Mi}
        spec:
          containers:
          - {name: app, image: "scraper:1"}
- run: {seconds: 10}
- expect: {selector: app=db, has: {status: {qosClass: Guaranteed}}}
- expect: {selector: app=api, has: {status: {qosClass: Burstable}}}
- expect: {selector: app=scraper, has: {status: {qosClass: BestEffort}}}

# Only limits
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: cache}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: cache}}
      template:
        metadata:
          labels: {app: cache}
          annotations: {kubesandbox/memory: 500Mi}
        spec:
          containers:
          - {name: app, image: "cache:1", resources: {limits: {cpu: 500m, memory: 1Gi}}}
- run: {seconds: 10}
- expect: {selector: app=cache, has: {status: {phase: Running, qosClass: Guaranteed}}}

# The node fills up
- use: {selector: app=api, memory: 1700Mi, over: 10m}
- run: {seconds: 600}
- expect: {selector: app=api, has: &evicted {status: {reason: Evicted}}}
- expect: {selector: app!=api, count: 3, has: &running {status: {phase: Running}}}

# Nobody is over: MemoryPressure lifts after five minutes, and only then can `api` come back.
- delete: {kind: Deployment, name: scraper}
- run: {seconds: 330}
- &leak
  use: {kind: Node, name: node-1, memory: 2000Mi, over: 10m}
- run: {seconds: 620}
- expect: {selector: app=db, has: *evicted}
- expect: {selector: app!=db, count: 2, has: *running}

challenge:
  text: >-
    The daemon has been restarted, and it will leak again. See to it that the kubelet evicts some other pod
    than `db`. There is now a priority class called `important`.
  steps:
  - use: {kind: Node, name: node-1, memory: 412Mi}
  - apply:
    - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: important}, value: 1000}
  - delete: {selector: "app in (db,api)"}
  - run: {seconds: 330}
  trial:
  - *leak
  - run: {seconds: 620}
  goals:
  - text: "`db` outlasts the leak, and is still Guaranteed"
    expect:
    - selector: app=db
      has:
        metadata: {annotations: *db-usage}
        status: {phase: Running, qosClass: Guaranteed, containerStatuses: [{restartCount: 0}]}
    - {selector: app=db, count: 0, has: *evicted}
  - text: The one node still runs short, and another pod goes
    expect:
    - {kind: Node}
    - {kind: Node, has: {status: {conditions: [{type: MemoryPressure, status: "True"}]}}}
    - {selector: app!=db, has: *evicted}
  hints:
  - >-
    The kubelet asks three things. Is the pod above its request? What is its priority? How close is it to
    its request?
  - No pod is above its request, so change one of the other two answers.
  - Give `db` the priority class `important`. A request and a limit of 2Gi would do it too.
  solution:
  - patch: {kind: Deployment, name: db, patch: {spec: {template: {spec: {priorityClassName: important}}}}}
