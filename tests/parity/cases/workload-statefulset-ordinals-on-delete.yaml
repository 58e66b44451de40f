apiVersion: kubesandbox/v1
kind: Scenario
title: A StatefulSet follows its ordinals, and with OnDelete updates only the pods that are deleted
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 3, ordinals: {start: 5}, updateStrategy: {type: OnDelete}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}}
- delete: {name: db-6}
- patch: {kind: StatefulSet, name: db, patch: {spec: {ordinals: {start: 6}}}}
- delete: {name: db-5}
- patch: {kind: StatefulSet, name: db, patch: {spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 2}}}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}}}}
- finish: {name: db-7, exitCode: 1}
