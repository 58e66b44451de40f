apiVersion: kubesandbox/v1
kind: Scenario
title: MostAllocated packs by weighted resources, an extended one counting only for pods that ask for it, and balance
  may weigh more than two
steps:
- apply:
  - apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy:
            type: MostAllocated
            resources:
            - {name: cpu, weight: 3}
            - {name: memory, weight: 1}
            - {name: example.com/gpu, weight: 5}
            - {name: ephemeral-storage, weight: 2}
      - name: NodeResourcesBalancedAllocation
        args:
          resources:
          - {name: cpu, weight: 1}
          - {name: memory, weight: 1}
          - {name: example.com/gpu, weight: 1}
          - {name: ephemeral-storage, weight: 1}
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
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe1}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 630m, memory: 1342Mi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe2}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 350m, memory: 1708Mi, ephemeral-storage: 3Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe3}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 1190m, memory: 732Mi}
          limits: {example.com/gpu: '1'}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe4}
    spec:
      containers:
      - {name: app, image: 'app:1'}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe5}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 140m, memory: 1708Mi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe6}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 1330m, memory: 1281Mi, ephemeral-storage: 3Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe7}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 210m, memory: 1037Mi}
          limits: {example.com/gpu: '1'}
