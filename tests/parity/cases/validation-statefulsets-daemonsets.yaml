apiVersion: kubesandbox/v1
kind: Scenario
title: StatefulSets and DaemonSets that are refused
steps:
- apply:
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: 'app:1'}]}}, podManagementPolicy: Random}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: b}, spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {type: Recreate}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: c}, spec: {selector: {matchLabels: {app: c}}, template: {metadata: {labels: {app: c}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {type: OnDelete, rollingUpdate: {partition: 1}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: d}, spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {rollingUpdate: {partition: -1}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: e}, spec: {selector: {matchLabels: {app: e}}, template: {metadata: {labels: {app: e}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: -1, minReadySeconds: -1, ordinals: {start: -1}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: f}, spec: {selector: {matchLabels: {app: f}}, template: {metadata: {labels: {app: f}}, spec: {containers: [{name: app, image: 'app:1'}]}}, persistentVolumeClaimRetentionPolicy: {whenDeleted: Keep, whenScaled: Drop}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: g.h}, spec: {selector: {matchLabels: {app: g.h}}, template: {metadata: {labels: {app: g.h}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: i}, spec: {selector: {matchLabels: {app: i}}, template: {metadata: {labels: {app: i}}, spec: {containers: [{name: app, image: 'app:1'}]}}, serviceName: Not_A_Name}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: j}, spec: {selector: null, template: {metadata: {labels: {app: j}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: k}, spec: {selector: {}, template: {metadata: {labels: {app: k}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: l}, spec: {selector: {matchLabels: {app: other}}, template: {metadata: {labels: {app: l}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: m}, spec: {selector: {matchLabels: {app: m}}, template: {metadata: {labels: {app: m}}, spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: n}, spec: {selector: {matchLabels: {app: n}}, template: {metadata: {labels: {app: n}}, spec: {containers: [{name: app, image: 'app:1'}], activeDeadlineSeconds: 5}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: o}, spec: {selector: {matchLabels: {app: o}}, template: {metadata: {labels: {app: o}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 0, volumeClaimTemplates: [{metadata: {name: data}, spec: {}}]}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: p}, spec: {selector: {matchLabels: {app: p}}, template: {metadata: {labels: {app: p}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 0, revisionHistoryLimit: -1}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: q}, spec: {selector: {matchLabels: {app: q}}, template: {metadata: {labels: {app: q}}, spec: {containers: [{name: app, volumeMounts: [{name: data, mountPath: /d}]}]}}, replicas: 0}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {type: Recreate}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: b}, spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {rollingUpdate: {maxSurge: 1}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: c}, spec: {selector: {matchLabels: {app: c}}, template: {metadata: {labels: {app: c}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: d}, spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 150%}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: e}, spec: {selector: {matchLabels: {app: e}}, template: {metadata: {labels: {app: e}}, spec: {containers: [{name: app, image: 'app:1'}]}}, updateStrategy: {rollingUpdate: {maxUnavailable: many}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: f}, spec: {selector: {matchLabels: {app: f}}, template: {metadata: {labels: {app: f}}, spec: {containers: [{name: app, image: 'app:1'}]}}, minReadySeconds: -1, revisionHistoryLimit: -1}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: j}, spec: {selector: null, template: {metadata: {labels: {app: j}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: k}, spec: {selector: {}, template: {metadata: {labels: {app: k}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: l}, spec: {selector: {matchLabels: {app: other}}, template: {metadata: {labels: {app: l}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: m}, spec: {selector: {matchLabels: {app: m}}, template: {metadata: {labels: {app: m}}, spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: Never}}}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: n}, spec: {selector: {matchLabels: {app: n}}, template: {metadata: {labels: {app: n}}, spec: {containers: [{name: app, image: 'app:1'}], activeDeadlineSeconds: 5}}}}
  - {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: 'app:1'}]}}, replicas: 0, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}
  - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}}, template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: 'app:1'}]}}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {serviceName: other}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {volumeClaimTemplates: [{metadata: {name: other}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {podManagementPolicy: Parallel}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {revisionHistoryLimit: 3, minReadySeconds: 4}}}
- patch: {kind: StatefulSet, name: db, patch: {spec: {updateStrategy: {type: OnDelete}}}}
- patch: {kind: DaemonSet, name: agent, patch: {spec: {selector: {matchLabels: {tier: x}}, template: {metadata: {labels: {tier: x}}}}}}
