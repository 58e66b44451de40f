apiVersion: kubesandbox/v1
kind: Scenario
title: A missing claim keeps a pod Pending; once it has the smallest volume that is enough, that volume's node affinity
  decides
steps:
- apply:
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
    kind: PersistentVolume
    metadata: {name: small}
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      storageClassName: local
      local: {path: /data}
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions:
            - key: kubernetes.io/hostname
              operator: In
              values: [node1]
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: medium}
    spec:
      capacity: {storage: 5Gi}
      accessModes: [ReadWriteOnce]
      storageClassName: local
      local: {path: /data}
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions:
            - key: kubernetes.io/hostname
              operator: In
              values: [node3]
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: large}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      storageClassName: local
      local: {path: /data}
      nodeAffinity:
        required:
          nodeSelectorTerms:
          - matchExpressions:
            - key: kubernetes.io/hostname
              operator: In
              values: [node2]
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: db}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: torn}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchFields:
              - key: metadata.name
                operator: In
                values: [node1]
              - key: metadata.name
                operator: In
                values: [node2]
- apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: local
      resources:
        requests: {storage: 2Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: too-big}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests: {cpu: '4'}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: elsewhere}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
      nodeSelector: {kubernetes.io/hostname: node1}
