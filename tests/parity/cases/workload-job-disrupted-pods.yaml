apiVersion: kubesandbox/v1
kind: Scenario
title: Pods that are deleted count as failed, unless a podFailurePolicy ignores their eviction
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: strict}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, backoffLimit: 0, completionMode: Indexed, completions: 3, parallelism: 3}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: patient}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: plain}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: brief}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, ttlSecondsAfterFinished: 0}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: queue}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, parallelism: 3}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: none}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completions: 0}}
- delete: {selector: 'job-name=strict,batch.kubernetes.io/job-completion-index=1'}
- finish: {selector: job-name=brief}
- patch: {kind: Job, name: queue, patch: {spec: {parallelism: 1}}}
- finish: {selector: job-name=queue}
- evict: {selector: job-name=patient}
- delete: {selector: job-name=plain}
- delete: {selector: job-name=patient}
