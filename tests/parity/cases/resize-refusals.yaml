title: The resize subresource changes cpu and memory alone, within the QoS class, LimitRange and quota
steps:
- apply:
  - {apiVersion: v1, kind: Namespace, metadata: {name: bounded}}
  - apiVersion: v1
    kind: ResourceQuota
    metadata: {name: quota, namespace: bounded}
    spec: {hard: {requests.memory: 3Gi, pods: "1"}}
  - apiVersion: v1
    kind: LimitRange
    metadata: {name: range, namespace: bounded}
    spec: {limits: [{type: Container, max: {memory: 6Gi}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: charged, namespace: bounded}
    spec: {containers: [{name: app, image: "app:1", resources: {requests: {memory: 1Gi}}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: burstable}
    spec:
      initContainers:
      - {name: init, image: "app:1", resources: {requests: {memory: 1Gi}}}
      - {name: side, image: "app:1", restartPolicy: Always, resources: {requests: {memory: 1Gi}}}
      containers:
      - {name: app, image: "app:1", resources: {requests: {memory: 1Gi}, limits: {memory: 2Gi}}}
      - {name: other, image: "app:1", resources: {requests: {memory: 1Gi}}}
  - apiVersion: v1
    kind: Pod
    metadata: {name: guaranteed}
    spec:
      restartPolicy: Never
      containers: [{name: app, image: "app:1", resources: {limits: {cpu: "1", memory: 1Gi}}}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: best-effort}
    spec: {containers: [{name: app, image: "app:1"}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: pod-level}
    spec:
      resources: {requests: {memory: 2Gi}}
      containers: [{name: app, image: "app:1", resources: {requests: {memory: 1Gi}}}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: windows}
    spec:
      os: {name: windows}
      containers: [{name: app, image: "app:1", resources: {requests: {memory: 1Gi}}}]
  - apiVersion: v1
    kind: Pod
    metadata: {name: gated}
    spec:
      readinessGates: [{conditionType: "not a name"}]
      containers: [{name: app, image: "app:1"}]
- resize:
    name: burstable
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 1500Mi}}}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 3Gi}}}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: app, resources: {limits: {cpu: "1"}}}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: app, resources: {limits: {cpu: null}}}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: other, resources: {requests: null}}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: app, resources: {requests: {ephemeral-storage: 1Gi}}}]}}
- resize:
    name: burstable
    patch: {spec: {initContainers: [{name: init, resources: {requests: {memory: 2Gi}}}]}}
- resize:
    name: burstable
    patch: {spec: {initContainers: [{name: side, resources: {requests: {memory: 2Gi}}}]}}
- resize:
    name: burstable
    patch: {spec: {initContainers: [{name: side, resources: {requests: {ephemeral-storage: 1Gi}}}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: app, image: "app:2"}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: extra, image: "app:2"}]}}
- resize:
    name: burstable
    patch: {spec: {containers: [{name: app, resizePolicy: [{resourceName: disk, restartPolicy: Maybe}]}]}}
- resize:
    name: guaranteed
    patch: {spec: {containers: [{name: app, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]}]}}
- resize:
    name: guaranteed
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 512Mi}}}]}}
- resize:
    name: best-effort
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 512Mi}}}]}}
- resize:
    name: pod-level
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 512Mi}}}]}}
- resize:
    name: windows
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 512Mi}}}]}}
- resize:
    name: charged
    namespace: bounded
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 4Gi}}}]}}
- resize:
    name: charged
    namespace: bounded
    patch: {spec: {containers: [{name: app, resources: {limits: {memory: 7Gi}}}]}}
- resize:
    name: charged
    namespace: bounded
    patch: {spec: {containers: [{name: app, resources: {requests: {memory: 2Gi}}}]}}
