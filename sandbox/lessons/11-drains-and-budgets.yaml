apiVersion: kubesandbox/v1
kind: Scenario
title: Drains and budgets
summary: A disruption budget says that two pods must stay up. Does that prevent downtime?

chapters:
- title: Two must stay
  steps: 4
  text: >-
    Two `web` pods run, one on each node. A PodDisruptionBudget covers them, with `minAvailable: 2`.
  outcome: Two pods are healthy and two are required. The budget allows no disruption at all.
- title: Close the door
  steps: 3
  text: "`node-1` needs a new kernel. Cordon it."
  predict:
    question: What happens to its `web` pod?
    choices:
    - It stays where it is
    - It moves to `node-2`
    - It is stopped
    answer: 1
  outcome: It stays. A cordon only keeps new pods away.
- title: Ask nicely
  steps: 5
  speed: 60
  text: Now drain `node-1`, and wait ten minutes. `node-2` has room for both pods.
  predict:
    question: How does the drain go?
    choices:
    - A new pod starts on `node-2`, and then the old one stops
    - The pod is evicted after 30 seconds
    - The pod is still there at the end
    answer: 3
  outcome: >-
    A drain asks the Eviction API, and the budget makes it answer 429 each time. Nothing starts a spare pod
    first. The Deployment has the two that it wants.
- title: Do not ask
  steps: 5
  speed: 1
  text: Someone loses patience, and deletes both `web` pods.
  predict:
    question: What does the budget do?
    choices:
    - It refuses both deletions
    - Nothing, and `web` goes down
    - It lets the pods go one at a time
    answer: 2
  outcome: >-
    Nothing. `web` was down until the new pods were ready. A budget binds only those who use the Eviction
    API. It does not stop a deletion, a kubelet that is short of memory, or a dying node.

steps:
# Two must stay
- apply:
  - &node
    apiVersion: v1
    kind: Node
    metadata: {name: node-1}
    status:
      capacity: {cpu: 2, memory: 4Gi}
  - {<<: *node, metadata: {name: node-2}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
          annotations: {kubesandbox/start-up: 5s}
        spec:
          containers:
          - {name: app, image: "web:1", resources: {requests: {memory: 1Gi}}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: web}
    spec:
      minAvailable: 2
      selector: {matchLabels: {app: web}}
- run: {seconds: 10}
- expect: &one-on-node-1 {has: {spec: {nodeName: node-1}, status: {phase: Running}}}
- expect: {kind: PodDisruptionBudget, has: {status: {currentHealthy: 2, disruptionsAllowed: 0}}}

# Close the door
- &cordon
  patch: {kind: Node, name: node-1, patch: {spec: {unschedulable: true}}}
- run: {seconds: 60}
- expect: *one-on-node-1

# Ask nicely: the eviction by hand shows what the drain is told.
- drain: {name: node-1}
- run: {seconds: 600}
- evict: {selector: app=web}
- expect: {refused: 429, message: disruption budget}
- expect: *one-on-node-1

# Do not ask
- delete: {selector: app=web}
- run: {seconds: 3}
- expect: {selector: app=web, count: 0, has: {status: {phase: Running}}}
- run: {seconds: 5}
- expect: {selector: app=web, count: 2, has: {spec: {nodeName: node-2}, status: {phase: Running}}}

challenge:
  text: >-
    `node-1` is back, and `node-2` is next. Make sure that a drain can finish even when every `web` pod is on
    that node. The budget must still keep `web` from being evicted all at once.
  steps:
  - &uncordon
    patch: {kind: Node, name: node-1, patch: {spec: {unschedulable: false}}}
  - run: {seconds: 10}
  trial:
  # Put every pod on node-2, wherever they were.
  - patch: {kind: Node, name: node-2, patch: {spec: {unschedulable: false}}}
  - *cordon
  - delete: {selector: app=web}
  - run: {seconds: 30}
  - *uncordon
  - drain: {name: node-2}
  - run: {seconds: 300}
  - evict: {selector: app=web}
  goals:
  - text: A drain empties `node-2` within five minutes
    expect: {selector: app=web, count: 0, has: {spec: {nodeName: node-2}}}
  - text: Evicting every `web` pod at once is refused
    expect: {refused: 429}
  - text: There are still two nodes
    expect: {kind: Node, count: 2}
  hints:
  - A drain needs the budget to allow at least one disruption.
  - That takes more healthy pods than the budget requires. You can change either number.
  - Scale `web` to three, or set `minAvailable` to 1 in the budget's YAML.
  solution:
  - patch: {kind: Deployment, name: web, patch: {spec: {replicas: 3}}}
