apiVersion: kubesandbox/v1
kind: Scenario
title: Each profile has its own weights and plugins, and a pod that names no profile waits
steps:
- apply:
  - apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: heavy
      plugins:
        multiPoint:
          enabled:
          - {name: NodeResourcesFit, weight: 4}
        score:
          enabled:
          - {name: TaintToleration}
          disabled:
          - {name: NodeResourcesBalancedAllocation}
    - schedulerName: blind
      plugins:
        multiPoint:
          disabled:
          - {name: TaintToleration}
          - {name: DefaultPreemption}
    - schedulerName: fit-first
      plugins:
        filter:
          enabled:
          - {name: NodeResourcesFit}
      pluginConfig:
      - name: NodeResourcesFit
        args:
          ignoredResourceGroups: [example.com]
    - {schedulerName: default-scheduler}
  - apiVersion: v1
    kind: Node
    metadata:
      name: node1
      labels: {topology.kubernetes.io/zone: a}
    status:
      allocatable: {cpu: 5300m, memory: 9100Mi, example.com/gpu: '4'}
  - apiVersion: v1
    kind: Node
    metadata:
      name: node2
      labels: {topology.kubernetes.io/zone: b}
    status:
      allocatable: {cpu: 7900m, memory: 30100Mi, example.com/gpu: '7', ephemeral-storage: 50Gi}
  - apiVersion: v1
    kind: Node
    metadata:
      name: node3
      labels: {topology.kubernetes.io/zone: b, disk: ssd}
    status:
      allocatable: {cpu: 3100m, memory: 13300Mi, ephemeral-storage: 20Gi}
  - apiVersion: v1
    kind: Node
    metadata:
      name: node4
      labels: {topology.kubernetes.io/zone: c, disk: ssd}
    status:
      allocatable: {cpu: 11700m, memory: 17000Mi}
  - apiVersion: v1
    kind: Node
    metadata:
      name: node5
      labels: {topology.kubernetes.io/zone: a}
    status:
      allocatable: {cpu: '14', memory: 60Gi}
    spec:
      taints:
      - {key: special, effect: NoSchedule}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: heavy1}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 770m, memory: 1586Mi}
      schedulerName: heavy
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: heavy2}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 280m, memory: 1464Mi, ephemeral-storage: 3Gi}
      schedulerName: heavy
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: blind1}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 980m, memory: 2135Mi}
      schedulerName: blind
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: huge-blind}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: '40'}
      schedulerName: blind
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: huge-fit-first}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: '40'}
          limits: {example.com/gpu: '50'}
      schedulerName: fit-first
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: nobodys}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      schedulerName: absent
