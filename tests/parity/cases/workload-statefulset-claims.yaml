apiVersion: kubesandbox/v1
kind: Scenario
title: A StatefulSet keeps its claims unless its retention policy says otherwise
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: v1, kind: ResourceQuota, metadata: {name: quota}, spec: {hard: {persistentvolumeclaims: '3'}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1'}], schedulerName: nobody}}, replicas: 2, podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {replicas: 3}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {replicas: 4}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {replicas: 2}}}
- delete: {kind: StatefulSet, name: db}
