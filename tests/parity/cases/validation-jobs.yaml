apiVersion: kubesandbox/v1
kind: Scenario
title: Jobs that are refused
steps:
- apply:
  - {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: a2}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Sometimes}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: b}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, parallelism: -1, completions: -1, activeDeadlineSeconds: -1, backoffLimit: -1, ttlSecondsAfterFinished: -1}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: c}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Sorted}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: d}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, parallelism: 2}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: e}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, backoffLimitPerIndex: 1, maxFailedIndexes: 1}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: f}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 4, maxFailedIndexes: 5}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: f2}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 200000, parallelism: 100001, backoffLimitPerIndex: 1}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: f3}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 200000, backoffLimitPerIndex: 1, maxFailedIndexes: 100001}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: g.h}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 4}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: i}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, manualSelector: true}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, manualSelector: true, selector: {matchLabels: {app: other}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: k}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, podReplacementPolicy: Never}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: k2}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, managedBy: kueue}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: l}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, podReplacementPolicy: TerminatingOrFailed, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: m}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: OnFailure}}, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: n}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, podFailurePolicy: {rules: [{onPodConditions: [{type: DisruptionTarget}]}, {action: Retry, onPodConditions: [{type: DisruptionTarget}]}, {action: FailIndex, onPodConditions: [{type: DisruptionTarget}]}, {action: Count}, {action: Count, onPodConditions: [{type: DisruptionTarget}], onExitCodes: {operator: In, values: [1]}}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: o}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, podFailurePolicy: {rules: [{action: Count, onExitCodes: {operator: Is, values: [1]}}, {action: Count, onExitCodes: {values: [1]}}, {action: Count, onExitCodes: {operator: In, values: []}}, {action: Count, onExitCodes: {operator: In, values: [0, 2, 2, 1]}}, {action: Count, onExitCodes: {operator: In, values: [1], containerName: other}}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: p}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, podFailurePolicy: {rules: [{action: Count, onPodConditions: [{type: a b, status: Maybe}]}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: q}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, successPolicy: {rules: [{succeededCount: 1}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: r}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 4, successPolicy: {rules: []}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: s}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 4, successPolicy: {rules: [{}, {succeededCount: -1}, {succeededCount: 5}, {succeededIndexes: 0-1, succeededCount: 3}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: t}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, completionMode: Indexed, completions: 4, successPolicy: {rules: [{succeededIndexes: 0-4}, {succeededIndexes: '2,1'}, {succeededIndexes: x}, {succeededIndexes: 1-2-3}, {succeededIndexes: 2-1}, {succeededIndexes: '7'}, {succeededIndexes: 1-x}]}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: plain}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, suspend: true, completions: 2}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: indexed}, spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, suspend: true, completionMode: Indexed, completions: 4, parallelism: 4}}
- patch: {kind: Job, name: plain, patch: {spec: {completions: 3}}}
- patch: {kind: Job, name: plain, patch: {spec: {completionMode: Indexed}}}
- patch: {kind: Job, name: plain, patch: {spec: {podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}, podReplacementPolicy: Failed}}}
- patch: {kind: Job, name: indexed, patch: {spec: {completions: 6}}}
- patch: {kind: Job, name: indexed, patch: {spec: {completions: 6, parallelism: 6}}}
- patch: {kind: Job, name: indexed, patch: {spec: {backoffLimitPerIndex: 1, managedBy: example.com/x, successPolicy: {rules: [{succeededCount: 1}]}}}}
- patch: {kind: Job, name: plain, patch: {spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}}
- patch: {kind: Job, name: plain, patch: {spec: {backoffLimit: 1, parallelism: 3, activeDeadlineSeconds: 5000}}}
- apply:
  - {apiVersion: batch/v1, kind: Job, metadata: {name: manual}, spec: {template: {metadata: {labels: {app: m}}, spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, suspend: true, manualSelector: true, selector: {matchLabels: {app: m}}}}
