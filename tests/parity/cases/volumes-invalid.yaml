apiVersion: kubesandbox/v1
kind: Scenario
title: Claims and volumes without access modes, a size or node affinity are refused
steps:
- apply:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: empty}
    spec: {}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: odd}
    spec:
      accessModes: [ReadWrite]
      resources:
        requests: {storage: '0'}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: unpinned}
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      local: {path: /data}
