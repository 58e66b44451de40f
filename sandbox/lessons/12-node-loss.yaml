apiVersion: kubesandbox/v1
kind: Scenario
title: A node goes dark
summary: A node loses power. How soon do its pods run somewhere else?

chapters:
- title: All is well
  steps: 4
  text: >-
    Three nodes each run one pod of the Deployment `web`. `node-1` also runs `db-0`, which belongs to a
    StatefulSet.
  outcome: Each kubelet sends a heartbeat every ten seconds. That is how the control plane knows it is there.
- title: Pull the plug
  steps: 6
  speed: 10
  select: default/db-0
  text: "`node-1` loses power. Let two minutes pass."
  predict:
    question: Where are its two pods then?
    choices:
    - Running on the other nodes
    - Pending, in search of a node
    - Still listed on `node-1`, with no replacements
    answer: 3
  outcome: >-
    After 50 seconds of silence the node was tainted as unreachable, and its pods stopped being Ready. By
    default a pod tolerates that taint for five minutes, in case the node comes back.
- title: Time is up
  steps: 4
  speed: 30
  select: default/db-0
  text: Let five more minutes pass. The tolerations run out, and both pods are marked for deletion.
  predict:
    question: Which of them gets a replacement?
    choices:
    - Both
    - Only the `web` pod
    - Only `db-0`
    - Neither
    answer: 2
  outcome: >-
    Only the `web` pod. Both stay Terminating, since no kubelet confirms that they have stopped. A ReplicaSet
    does not wait for that. A StatefulSet does, because two copies of `db-0` could ruin its data.
- title: Declare it dead
  steps: 4
  speed: 5
  select: default/db-0
  text: >-
    You check that the machine is really off. Then you give it the taint `node.kubernetes.io/out-of-service`.
  outcome: >-
    The old pods were removed, and a new `db-0` started on another node. Without someone to vouch for the
    loss, it would have waited for ever.

steps:
# All is well
- apply:
  - &node
    apiVersion: v1
    kind: Node
    metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}}
    status:
      capacity: {cpu: 2, memory: 6Gi}
  - {<<: *node, metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2}}}
  - {<<: *node, metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3}}}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 3
      strategy: {type: Recreate}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                podAffinityTerm:
                  topologyKey: kubernetes.io/hostname
                  labelSelector: {matchLabels: {app: web}}
          containers:
          - {name: app, image: "web:1", resources: {requests: {memory: 1Gi}}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 1
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                preference:
                  matchExpressions:
                  - {key: kubernetes.io/hostname, operator: In, values: [node-1]}
          containers:
          - {name: app, image: "db:1", resources: {requests: {memory: 2Gi}}}
- run: {seconds: 10}
- expect: {selector: app=web, has: &on-node-1 {spec: {nodeName: node-1}}}
- expect: {name: db-0, has: *on-node-1}

# Pull the plug
- fail: {name: node-1}
- run: {seconds: 120}
- expect: {kind: Node, name: node-1, has: {spec: {taints: [{key: node.kubernetes.io/unreachable}]}}}
- expect:
    count: 2
    has: {<<: *on-node-1, status: {phase: Running, conditions: [{type: Ready, status: "False"}]}}
- expect: {count: 4}
- expect: {kind: Deployment, name: web, has: {status: {readyReplicas: 2}}}

# Time is up
- run: {seconds: 300}
- expect: {count: 2, has: {<<: *on-node-1, metadata: {deletionGracePeriodSeconds: 30}}}
- expect: &full-strength {kind: Deployment, name: web, has: {status: {replicas: 3, readyReplicas: 3}}}
- expect: {selector: app=db, count: 0, has: &ready {status: {conditions: [{type: Ready, status: "True"}]}}}

# Declare it dead
- patch:
    kind: Node
    name: node-1
    patch:
      spec:
        taints:
        - {key: node.kubernetes.io/unreachable, effect: NoSchedule}
        - {key: node.kubernetes.io/unreachable, effect: NoExecute}
        - {key: node.kubernetes.io/out-of-service, value: nodeshutdown, effect: NoExecute}
- run: {seconds: 40}
- expect: {count: 0, has: *on-node-1}
- expect: {name: db-0, has: *ready}

challenge:
  text: >-
    `node-1` is repaired, and `web` is spread out again. Next time, six minutes is too long. When a node is
    lost, `web` must be back to three ready pods within two minutes. Run no spare replicas.
  steps:
  - recover: {name: node-1}
  - run: {seconds: 30}
  - patch: {kind: Node, name: node-1, patch: {spec: {taints: null}}}
  - delete: {selector: "app in (web,db)", force: true}
  - run: {seconds: 30}
  trial:
  - fail: {name: node-2}
  - run: {seconds: 120}
  goals:
  - text: Two minutes after `node-2` fails, `web` has its three replicas ready
    expect: *full-strength
  - text: One `web` pod was on `node-2` when it failed
    expect:
      selector: app=web
      has: {spec: {nodeName: node-2}}
  hints:
  - Look at the `tolerations` in the YAML of a `web` pod. Nobody wrote them.
  - A pod that brings its own toleration for a taint does not get the default one.
  - >-
    In the pod template of the Deployment `web`, add this to `tolerations`: `{key:
    node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}`.
  solution:
  - patch:
      kind: Deployment
      name: web
      patch:
        spec:
          template:
            spec:
              tolerations:
              - key: node.kubernetes.io/unreachable
                operator: Exists
                effect: NoExecute
                tolerationSeconds: 30
