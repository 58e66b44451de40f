apiVersion: kubesandbox/v1
kind: Scenario
title: A profile can add node affinity to every pod, and replace the default spread constraints
steps:
- apply:
  - apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
    - schedulerName: default-scheduler
      pluginConfig:
      - name: NodeAffinity
        args:
          addedAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: kubernetes.io/hostname
                  operator: NotIn
                  values: [node1]
            preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 5
              preference:
                matchExpressions:
                - key: disk
                  operator: In
                  values: [ssd]
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints:
          - {maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}
          - {maxSkew: 1, topologyKey: disk, whenUnsatisfiable: ScheduleAnyway}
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
    kind: Service
    metadata: {name: web}
    spec:
      selector: {app: web}
      ports:
      - {port: 80}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: probe1
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 630m, memory: 854Mi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: probe2
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 630m, memory: 2013Mi, ephemeral-storage: 3Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web3
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 300m}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web4
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 400m}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: web5
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: 500m}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: zoned}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      nodeSelector: {topology.kubernetes.io/zone: a}
