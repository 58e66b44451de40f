apiVersion: kubesandbox/v1
kind: Scenario
title: Requests and limits
summary: The node has 4 GiB and is nearly idle. Do two pods of 2 GiB fit?

chapters:
- title: Booked and used
  steps: 3
  select: default/web-
  text: One node has 4 GiB of memory. A `web` pod requests 2 GiB of it, and uses 500 MiB.
  outcome: A request is a booking. What a pod really uses is another number.
- title: Two and two
  steps: 4
  text: Scale `web` to two replicas.
  predict:
    question: What happens to the second pod?
    choices:
    - It runs, since most of the memory is idle
    - It runs, since 2 and 2 make 4
    - It stays Pending
    answer: 3
  outcome: >-
    It stays Pending. The scheduler adds up requests, and never looks at usage. The kubelet also keeps
    100 MiB back, so pods can book only 3,996 MiB of the 4,096.
- title: A limit beyond the node
  steps: 4
  select: default/report-
  text: "`report` requests 512 MiB and has a limit of 8 GiB, twice the node. It will use 1.5 GiB."
  predict:
    question: What happens to `report`?
    choices:
    - It runs, and is left alone
    - It stays Pending, since its limit does not fit
    - It is evicted for using more than it requested
    answer: 1
  outcome: >-
    It runs. Only the request has to fit. A pod may use more than its request while the node has memory
    to spare.
- title: The ceiling
  steps: 4
  speed: 10
  select: default/worker-
  text: "`worker` has a limit of 1 GiB. In its first minute it grows to 1,200 MiB. The node has the room."
  predict:
    question: What happens when `worker` reaches 1 GiB?
    choices:
    - It borrows the idle memory
    - It is killed, and restarts in place
    - It is slowed down
    - It is evicted
    answer: 2
  outcome: >-
    The kernel killed the container, and the kubelet restarted it in the same pod. A memory limit holds
    even on an empty node. A CPU limit is gentler: it only slows the container down.

steps:
# Booked and used
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node-1}
    status:
      capacity: {cpu: 2, memory: 4Gi}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
          annotations: &web-usage {kubesandbox/memory: 500Mi}  # what it really uses
        spec:
          containers:
          - {name: app, image: "web:1", resources: {requests: {memory: 2Gi}}}
- run: {seconds: 10}
- expect: {selector: app=web, has: {status: {phase: Running}}}

# Two and two
- patch: {kind: Deployment, name: web, patch: {spec: {replicas: 2}}}
- run: {seconds: 10}
- expect: {kind: Node, has: {status: {allocatable: {memory: 3996Mi}}}}
- expect: {selector: app=web, has: {status: {phase: Pending, conditions: [{reason: Unschedulable}]}}}

# A limit beyond the node
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: report}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: report}}
      template:
        metadata:
          labels: {app: report}
          annotations: &report-usage {kubesandbox/memory: 1536Mi}
        spec:
          containers:
          - {name: app, image: "report:1", resources: {requests: {memory: 512Mi}, limits: {memory: 8Gi}}}
- run: {seconds: 300}
- expect:
    selector: app=report
    has: &unharmed {status: {phase: Running, containerStatuses: [{restartCount: 0}]}}
- expect: &none-evicted {count: 0, has: {status: {reason: Evicted}}}

# The ceiling
- apply:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      replicas: 1
      strategy: {type: Recreate}
      selector: {matchLabels: {app: worker}}
      template:
        metadata:
          labels: {app: worker}
          annotations: &worker-usage {kubesandbox/memory: "0s=400Mi,60s=1200Mi"}
        spec:
          containers:
          - {name: app, image: "worker:1", resources: {requests: {memory: 512Mi}, limits: {memory: 1Gi}}}
- run: {seconds: 70}
- expect:
    selector: app=worker
    has: {status: {phase: Running, containerStatuses: [{lastState: {terminated: {reason: OOMKilled}}}]}}
- expect: *none-evicted

challenge:
  text: >-
    Get all four pods running on this one node, and stop the OOM kills. Change only requests and limits.
  trial:
  - run: {seconds: 600}
  goals:
  - text: Both `web` pods and `report` run
    expect:
    - {selector: app=web, count: 2, has: {metadata: {annotations: *web-usage}, status: {phase: Running}}}
    - {selector: app=report, has: {metadata: {annotations: *report-usage}, status: {phase: Running}}}
  - text: "`worker` runs for ten minutes without a restart"
    expect: {selector: app=worker, has: {<<: *unharmed, metadata: {annotations: *worker-usage}}}
  - text: Every pod requests memory, and `worker` still has a limit
    expect:
    - {count: 0, has: {spec: {containers: [{resources: {requests: null}}]}}}
    - {count: 0, has: {spec: {containers: [{resources: {requests: {memory: null}}}]}}}
    - {selector: app=worker, count: 0, has: {spec: {containers: [{resources: {limits: null}}]}}}
    - {selector: app=worker, count: 0, has: {spec: {containers: [{resources: {limits: {memory: null}}}]}}}
  - text: There is still one node of 4 GiB
    expect:
    - {kind: Node}
    - {kind: Node, has: {status: {capacity: {memory: 4Gi}}}}
  hints:
  - Compare what each pod books with what it uses.
  - "`web` books four times what it uses. `worker` needs more than its limit allows."
  - Lower the request of `web` to 512Mi. Raise the limit of `worker` to 1280Mi.
  solution:
  - patch:
      kind: Deployment
      name: web
      patch: {spec: {template: {spec: {containers: [{name: app, resources: {requests: {memory: 512Mi}}}]}}}}
  - patch:
      kind: Deployment
      name: worker
      patch: {spec: {template: {spec: {containers: [{name: app, resources: {limits: {memory: 1280Mi}}}]}}}}
