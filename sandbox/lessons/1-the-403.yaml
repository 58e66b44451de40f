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
  text: Now create a third pod, `checkout`. Will it wait as Pending?
  outcome: >-
    No. The API server answered 403 Forbidden and stored nothing. There is no pod to wait, and nobody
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
