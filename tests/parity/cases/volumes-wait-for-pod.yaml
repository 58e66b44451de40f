apiVersion: kubesandbox/v1
kind: Scenario
title: With WaitForFirstConsumer a pod goes where there is a free volume for each of its claims, and takes them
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
    kind: ResourceQuota
    metadata: {name: claims}
    spec:
      hard: {persistentvolumeclaims: '9'}
  - apiVersion: storage.k8s.io/v1
    kind: StorageClass
    metadata: {name: local}
    provisioner: kubernetes.io/no-provisioner
    volumeBindingMode: WaitForFirstConsumer
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: one}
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
              values: [node1]
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: three-a}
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
    metadata: {name: three-b}
    spec:
      capacity: {storage: 9Gi}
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
    kind: PersistentVolumeClaim
    metadata: {name: a}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: local
      resources:
        requests: {storage: 2Gi}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: b}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: local
      resources:
        requests: {storage: 7Gi}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: c}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: local
      resources:
        requests: {storage: 2Gi}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: d}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: local
      resources:
        requests: {storage: 2Gi}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: both}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      volumes:
      - name: a
        persistentVolumeClaim: {claimName: a}
      - name: b
        persistentVolumeClaim: {claimName: b}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: second}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      volumes:
      - name: c
        persistentVolumeClaim: {claimName: c}
- apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: third}
    spec:
      containers:
      - {name: app, image: 'app:1'}
      volumes:
      - name: d
        persistentVolumeClaim: {claimName: d}
- apply:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: two}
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
              values: [node2]
