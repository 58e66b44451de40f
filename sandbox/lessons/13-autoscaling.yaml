apiVersion: kubesandbox/v1
kind: Scenario
title: Fifty percent of what?
summary: An autoscaler aims at 50% CPU. When does it add pods, and when does it take them away?

chapters:
- title: On target
  steps: 3
  select: default/web-
  text: >-
    Two `web` pods each request 500m of CPU, have a limit of 2 cores, and use 250m. A
    HorizontalPodAutoscaler aims at 50% CPU, with 2 to 8 replicas.
  outcome: It looks every 15 seconds, and finds nothing to change.
- title: Twice the traffic
  steps: 6
  speed: 10
  text: Each pod now uses 500m. That is a quarter of its limit, on a node with 8 cores.
  predict:
    question: How many replicas does the autoscaler want?
    choices: [Still 2, "3", "4", All 8]
    answer: 3
  outcome: >-
    Four. The percentage is of the request, so the pods stood at 100%. Twice the target calls for twice the
    pods. They share the traffic, and are back at 250m each.
- title: The rush is over
  steps: 5
  speed: 30
  text: Usage falls to 100m a pod. Two pods could carry that.
  predict:
    question: When does `web` go back to two?
    choices:
    - At the next look, within 15 seconds
    - After about five minutes
    - Never, since it only scales up
    answer: 2
  outcome: >-
    After five minutes. On the way down, the autoscaler follows its highest wish of the last five. So a short
    lull costs no pods.
- title: More than the node holds
  steps: 5
  speed: 10
  text: >-
    A spike drives both pods to 1,500m. Each pod also requests 1 GiB of memory, and the node has room for
    five.
  predict:
    question: What does the autoscaler do?
    choices:
    - It asks for eight, and three stay Pending
    - It stops at five
    - It adds a node
    answer: 1
  outcome: >-
    It asks for eight. It only sets a number on the Deployment, and knows nothing of nodes. Adding those is a
    job for a node autoscaler, or for you.

steps:
# On target
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node-1}
    status:
      capacity: {cpu: 8, memory: 6Gi}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
          annotations: {kubesandbox/cpu: 250m}  # what each pod really uses
        spec:
          containers:
          - {name: app, image: "web:1", resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: 2}}}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      minReplicas: 2
      maxReplicas: 8
      metrics: &half
      - type: Resource
        resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}
- run: {seconds: 65}
- expect: &on-target
    kind: HorizontalPodAutoscaler
    has: {status: {currentMetrics: [{resource: {current: {averageUtilization: 50}}}]}}

# Twice the traffic: once the new pods are up, they take half of it.
- use: {selector: app=web, cpu: 500m}
- run: {seconds: 15}
- use: {selector: app=web, cpu: 250m}
- run: {seconds: 45}
- expect: *on-target
- expect: &four {kind: Deployment, name: web, has: {status: {replicas: 4, readyReplicas: 4}}}

# The rush is over
- use: {selector: app=web, cpu: 100m}
- run: {seconds: 270}
- expect: *four
- run: {seconds: 60}
- expect: {kind: Deployment, name: web, has: {status: {replicas: 2}}}

# More than the node holds
- use: {selector: app=web, cpu: 1500m}
- run: {seconds: 90}
- expect: {kind: Deployment, name: web, has: {spec: {replicas: 8}}}
- expect: {selector: app=web, count: 3, has: {status: {phase: Pending}}}
- expect: {kind: Node, count: 1}

challenge:
  text: >-
    `api` has an autoscaler that never acts. Its pods use 400m of CPU each on a normal day. Change the
    Deployment, so that it stays at two pods then, and goes to four when the load doubles.
  steps:
  - delete: {kind: HorizontalPodAutoscaler, name: web}
  - delete: {kind: Deployment, name: web}
  - run: {seconds: 10}
  - apply:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api}
      spec:
        replicas: 2
        strategy: {type: Recreate}
        selector: {matchLabels: {app: api}}
        template:
          metadata:
            labels: {app: api}
            annotations: &normal-day {kubesandbox/cpu: 400m}
          spec:
            containers:
            - {name: app, image: "api:1", resources: {requests: {memory: 1Gi}}}
    - apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: api}
      spec: &autoscaler
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: api}
        minReplicas: 2
        maxReplicas: 5
        metrics: *half
  - run: {seconds: 60}
  trial:
  # Start from two pods, once the autoscaler has forgotten what earlier attempts made it want.
  - patch: {kind: Deployment, name: api, patch: {spec: {replicas: 0}}}
  - run: {seconds: 330}
  - patch: {kind: Deployment, name: api, patch: {spec: {replicas: 2}}}
  - run: {seconds: 600}
  - use: {selector: app=api, cpu: 800m}
  - run: {seconds: 20}
  goals:
  - text: After a normal day, twice the load brings exactly four pods
    expect:
      kind: Deployment
      name: api
      has: {spec: {template: {metadata: {annotations: *normal-day}}}, status: {replicas: 4, readyReplicas: 4}}
  - text: The autoscaler is unchanged, and can read its metric
    expect:
      kind: HorizontalPodAutoscaler
      name: api
      has: {spec: *autoscaler, status: {conditions: [{type: ScalingActive, status: "True"}]}}
  hints:
  - The autoscaler aims at 50%. Of what?
  - "`api` has no CPU request. Choose one of which 400m is half."
  - Set the CPU request of `api` to 800m.
  solution:
  - patch:
      kind: Deployment
      name: api
      patch: {spec: {template: {spec: {containers: [{name: app, resources: {requests: {cpu: 800m}}}]}}}}
