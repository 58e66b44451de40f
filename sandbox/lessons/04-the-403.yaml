apiVersion: kubesandbox/v1
kind: Scenario
title: The 403
summary: The namespace allows two pods. Does a third wait its turn?

chapters:
- title: Room for two
  steps: 3
  text: A quota lets the namespace `shop` hold two pods. `cart` and `search` take both places.
  outcome: The quota is full, though the node is nearly empty.
- title: Knock once
  steps: 3
  text: Now create a third pod, `checkout`.
  predict:
    question: What happens to `checkout`?
    choices:
    - It waits as Pending until there is room
    - It is refused, and never exists
    - It takes the place of the oldest pod
    answer: 2
  outcome: >-
    The API server answered 403 Forbidden and stored nothing. There is no pod to wait, and nobody
    will ask again.
- title: Keep knocking
  steps: 4
  speed: 10
  text: >-
    Ask for `checkout` as a Deployment instead. Quota lets the Deployment through, and its ReplicaSet
    meets the 403. Watch the countdown to each retry.
  outcome: "`checkout` stands at 0/1, and every refusal doubles the wait, up to 1,000 seconds."
- title: Make room
  steps: 5
  speed: 10
  text: Delete `search`. Its place is free in a moment. Keep your eye on the countdown.
  predict:
    question: When does `checkout` get its pod?
    choices:
    - As soon as the place is free
    - Never, unless someone applies it again
    - At the ReplicaSet's next retry
    answer: 3
  outcome: >-
    The place stood empty for over a minute. A ReplicaSet does not watch quota, so it found out only at
    its next retry. `Queue pods over quota`, at the meter, would have let it in at once, which stock
    Kubernetes cannot.

steps:
# Room for two
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node-1}
    status:
      capacity: {cpu: 2, memory: 4Gi}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: shop}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: two-pods, namespace: shop}
    spec:
      hard: {pods: 2}
  - apiVersion: v1
    kind: Pod
    metadata: {name: cart, namespace: shop}
    spec: &small
      containers:
      - name: app
        image: shop:1
        resources:
          requests: {memory: 512Mi}
  - apiVersion: v1
    kind: Pod
    metadata: {name: search, namespace: shop}
    spec: *small
- run: {seconds: 10}
- expect: {namespace: shop, count: 2, has: {status: {phase: Running}}}

# Knock once
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: checkout, namespace: shop}
    spec: *small
- expect: {refused: 403, message: "exceeded quota: two-pods"}
- expect: {namespace: shop, name: checkout, count: 0}

# Keep knocking: the retries fall about 10, 20, 41, 82 and 164 seconds in.
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: checkout, namespace: shop}
    spec:
      replicas: 1
      selector:
        matchLabels: {app: checkout}
      template:
        metadata:
          labels: {app: checkout}
        spec: *small
- run: {seconds: 90}
- expect: {namespace: shop, selector: app=checkout, count: 0}
- expect:
    kind: Deployment
    namespace: shop
    name: checkout
    has: {status: {conditions: [{type: ReplicaFailure, reason: FailedCreate}]}}

# Make room
- delete: {namespace: shop, name: search}
- run: {seconds: 65}
- expect: {kind: ResourceQuota, namespace: shop, name: two-pods, has: {status: {used: {pods: "1"}}}}
- run: {seconds: 25}
- expect: {namespace: shop, selector: app=checkout, has: {status: {phase: Running}}}

challenge:
  text: >-
    A sale is coming, and `checkout` now wants three replicas. You look after the quota. Make room for them,
    and for nothing more.
  steps:
  - patch: {kind: Deployment, namespace: shop, name: checkout, patch: {spec: {replicas: 3}}}
  - run: {seconds: 10}
  trial:
  - apply:
    - apiVersion: v1
      kind: Pod
      metadata: {name: one-more, namespace: shop}
      spec: *small
  goals:
  - text: Three `checkout` pods run
    expect: {namespace: shop, selector: app=checkout, count: 3, has: {status: {phase: Running}}}
  - text: "`cart` still runs"
    expect: {namespace: shop, name: cart, has: {status: {phase: Running}}}
  - text: One more pod would be refused
    expect: {refused: 403, message: quota}
  hints:
  - The quota counts every pod in the namespace, whoever made it.
  - Set `pods` to 4 in the quota `two-pods`. The new pods come at the next retry.
  solution:
  - patch: {kind: ResourceQuota, namespace: shop, name: two-pods, patch: {spec: {hard: {pods: 4}}}}
