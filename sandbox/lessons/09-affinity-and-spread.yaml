apiVersion: kubesandbox/v1
kind: Scenario
title: Together or apart
summary: Three heavy pods have an affinity for their own label. Does each get a node?

chapters:
- title: The first of its kind
  steps: 3
  select: default/heavy-
  text: >-
    Three nodes have 8 GiB each. A `heavy` pod requests 3 GiB. It has a required pod affinity to its own
    label, with the host name as topology key.
  outcome: No pod had that label yet. The first of such a group may go anywhere.
- title: Two more
  steps: 4
  text: Scale `heavy` to three.
  predict:
    question: Where do the two new pods go?
    choices:
    - One to each empty node
    - One joins the first, and one goes to an empty node
    - One joins the first, and one stays Pending
    answer: 3
  outcome: >-
    Pod affinity draws pods together. All must share the first pod's node, which holds only two. A required
    rule never bends, even with two nodes empty.
- title: Keep your distance
  steps: 5
  text: >-
    Scale `heavy` back to two. Add four `web` pods of 1 GiB, with a required anti-affinity to their own
    label.
  predict:
    question: How many `web` pods run?
    choices: [Three, Four, One]
    answer: 1
  outcome: >-
    Three. Anti-affinity allows one pod on each node, and never a second. The fourth waits for a fourth
    node.
- title: Another way apart
  steps: 3
  text: >-
    Add four `api` pods of 512 MiB. They have a topology spread constraint across nodes, with `maxSkew: 1` and
    `DoNotSchedule`.
  predict:
    question: How do the `api` pods land?
    choices:
    - One on each node, and one Pending
    - Two on one node, and one on each of the others
    - Two on each of the emptier nodes
    answer: 2
  outcome: >-
    All four run. A spread constraint limits the difference between nodes, and not the number on each. Like
    affinity, it is checked only when a pod is placed.

steps:
# The first of its kind
- apply:
  - &node
    apiVersion: v1
    kind: Node
    metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}}
    status:
      allocatable: {cpu: 4, memory: 8Gi}
  - {<<: *node, metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2}}}
  - {<<: *node, metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: heavy}
    spec:
      replicas: 1
      selector: {matchLabels: {app: heavy}}
      template:
        metadata: {labels: {app: heavy}}
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: {app: heavy}}
          containers: &heavy
          - {name: app, image: "heavy:1", resources: {requests: {memory: 3Gi}}}
- run: {seconds: 10}
- expect: {selector: app=heavy, has: &running {status: {phase: Running}}}

# Two more
- patch: {kind: Deployment, name: heavy, patch: {spec: {replicas: 3}}}
- run: {seconds: 10}
- expect: {selector: app=heavy, count: 2, has: *running}
- expect:
    selector: app=heavy
    has: &waiting {status: {phase: Pending, conditions: [{reason: Unschedulable}]}}

# Keep your distance
- patch: {kind: Deployment, name: heavy, patch: {spec: {replicas: 2}}}
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 4
      strategy: {type: Recreate}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: {app: web}}
          containers:
          - {name: app, image: "web:1", resources: {requests: {memory: 1Gi}}}
- run: {seconds: 10}
- expect: {selector: app=web, count: 3, has: *running}
- expect: {selector: app=web, has: *waiting}

# Another way apart
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      replicas: 4
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          topologySpreadConstraints:
          - topologyKey: kubernetes.io/hostname
            maxSkew: 1
            whenUnsatisfiable: DoNotSchedule
            labelSelector: {matchLabels: {app: api}}
          containers:
          - {name: app, image: "api:1", resources: {requests: {memory: 512Mi}}}
- run: {seconds: 10}
- expect: {selector: app=api, count: 4, has: *running}

challenge:
  text: "`web` now wants six replicas. Get all six running, two on each node."
  steps:
  - delete: {kind: Deployment, name: api}
  - patch: {kind: Deployment, name: web, patch: {spec: {replicas: 6}}}
  - run: {seconds: 10}
  goals:
  - text: Two `web` pods run on each node
    expect:
    - {selector: app=web, count: 2, has: {<<: *running, spec: {nodeName: node-1}}}
    - {selector: app=web, count: 2, has: {<<: *running, spec: {nodeName: node-2}}}
    - {selector: app=web, count: 2, has: {<<: *running, spec: {nodeName: node-3}}}
  - text: Both `heavy` pods still run
    expect: {selector: app=heavy, count: 2, has: {<<: *running, spec: {containers: *heavy}}}
  hints:
  - The rule that `web` has allows one pod on a node. Which rule kept `api` even?
  - In the YAML of the Deployment `web`, replace `affinity` with `topologySpreadConstraints`.
  - >-
    Give it one constraint: `{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable:
    DoNotSchedule, labelSelector: {matchLabels: {app: web}}}`.
  solution:
  - patch:
      kind: Deployment
      name: web
      patch:
        spec:
          template:
            spec:
              affinity: null
              topologySpreadConstraints:
              - topologyKey: kubernetes.io/hostname
                maxSkew: 1
                whenUnsatisfiable: DoNotSchedule
                labelSelector: {matchLabels: {app: web}}
