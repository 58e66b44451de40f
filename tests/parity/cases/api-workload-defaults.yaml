apiVersion: kubesandbox/v1
kind: Scenario
title: What the API server fills in for each kind of workload
steps:
- apply:
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 0, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: bare}, spec: {selector: {matchLabels: {app: bare}}, template: {metadata: {labels: {app: bare}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 0, updateStrategy: {type: RollingUpdate}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: alpha}, spec: {selector: {matchLabels: {app: alpha}}, template: {metadata: {labels: {app: alpha}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 0, updateStrategy: {rollingUpdate: {maxUnavailable: 2}}, ordinals: {start: 0}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: manual}, spec: {selector: {matchLabels: {app: manual}}, template: {metadata: {labels: {app: manual}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {type: OnDelete}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: plain}, spec: {template: {metadata: {labels: {app: plain}}, spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, suspend: true, manualSelector: true, selector: {matchLabels: {app: plain}}}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: queue}, spec: {template: {metadata: {labels: {app: queue}}, spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, suspend: true, manualSelector: true, selector: {matchLabels: {app: queue}}, parallelism: 2}}
  - {apiVersion: batch/v1, kind: Job, metadata: {name: indexed}, spec: {template: {metadata: {labels: {app: indexed}}, spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}, suspend: true, manualSelector: true, selector: {matchLabels: {app: indexed}}, completionMode: Indexed, completions: 4, backoffLimitPerIndex: 1, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}}}
  - {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: 0 0 1 1 *, jobTemplate: {spec: {template: {spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}}}}}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: plain}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: tuned}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5, behavior: {scaleDown: {tolerance: '0.05'}}}}
  - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: slow}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5, behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {template: {spec: {containers: [{name: app, image: 'app:2'}]}}}}}
