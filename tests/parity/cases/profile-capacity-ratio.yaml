apiVersion: kubesandbox/v1
kind: Scenario
title: RequestedToCapacityRatio scores along its curve, and leaves a resource that scores nothing out of the mean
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
            type: RequestedToCapacityRatio
            resources:
            - {name: cpu, weight: 3}
            - {name: memory, weight: 1}
            - {name: example.com/gpu, weight: 5}
            requestedToCapacityRatio:
              shape:
              - {utilization: 10, score: 0}
              - {utilization: 37, score: 9}
              - {utilization: 90, score: 2}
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
          requests: {cpu: 1260m, memory: 2257Mi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe2}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 910m, memory: 1220Mi, ephemeral-storage: 3Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe3}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 490m, memory: 549Mi}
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
          requests: {cpu: 140m, memory: 1159Mi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe6}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 700m, memory: 915Mi, ephemeral-storage: 3Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: probe7}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 490m, memory: 1342Mi}
          limits: {example.com/gpu: '1'}
