apiVersion: kubesandbox/v1
kind: Scenario
title: Bounds on whole pods, sidecars, claims and ratios, from two LimitRanges
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Pod, max: {memory: 2Gi}, min: {cpu: 200m}}, {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 5Gi}}]}}
  - {apiVersion: v1, kind: LimitRange, metadata: {name: b}, spec: {limits: [{type: Container, maxLimitRequestRatio: {memory: '2'}, defaultRequest: {cpu: 100m}, max: {ephemeral-storage: 1Gi}}]}}
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: none}, spec: {containers: [{name: app, image: 'app:1'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: ratio}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: 100Mi, cpu: '1'}, limits: {memory: 250Mi}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: sum}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {memory: 1500Mi}}}], initContainers: [{name: side, image: 'app:1', resources: {limits: {memory: 1Gi}}, restartPolicy: Always}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: init}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {cpu: '1'}, limits: {memory: 1500Mi}}}], initContainers: [{name: init, image: 'app:1', resources: {limits: {memory: 2Gi}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: zero}, spec: {containers: [{name: app, image: 'app:1', resources: {requests: {memory: '0', cpu: '1'}, limits: {memory: 1Gi}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: whole}, spec: {containers: [{name: app, image: 'app:1', resources: {limits: {memory: 1Gi}}}], resources: {limits: {memory: 3Gi, cpu: '1'}}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: small}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 500Mi}}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: large}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 6Gi}}}}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: right}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
- patch: {kind: Pod, name: init, patch: {metadata: {labels: {a: b}}}}
