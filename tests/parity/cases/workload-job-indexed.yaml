apiVersion: kubesandbox/v1
kind: Scenario
title: An Indexed Job runs its lowest indexes first, can be resized, and can succeed early
steps:
- apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node1}, status: {allocatable: {cpu: '4', memory: 8Gi}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: grid}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 5, parallelism: 2}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: lead}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 3, parallelism: 3, successPolicy: {rules: [{succeededIndexes: '0'}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: each}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 3, parallelism: 2, backoffLimitPerIndex: 0}}
- finish: {selector: 'job-name=grid,batch.kubernetes.io/job-completion-index=1', exitCode: 0}
- finish: {selector: 'job-name=grid,batch.kubernetes.io/job-completion-index=2', exitCode: 0}
- patch: {kind: Job, name: grid, patch: {spec: {completions: 2, parallelism: 2}}}
- finish: {selector: 'job-name=grid,batch.kubernetes.io/job-completion-index=0', exitCode: 0}
- finish: {selector: 'job-name=lead,batch.kubernetes.io/job-completion-index=1', exitCode: 0}
- finish: {selector: 'job-name=lead,batch.kubernetes.io/job-completion-index=0', exitCode: 0}
- finish: {selector: 'job-name=each,batch.kubernetes.io/job-completion-index=0', exitCode: 1}
- finish: {selector: 'job-name=each,batch.kubernetes.io/job-completion-index=1', exitCode: 0}
- finish: {selector: 'job-name=each,batch.kubernetes.io/job-completion-index=2', exitCode: 0}
