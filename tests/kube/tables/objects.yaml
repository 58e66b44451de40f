# Objects whose cells take each branch of their kind's layout. Pods and events are generated in record.py.
- {apiVersion: v1, kind: Node, metadata: {name: bare}}
- apiVersion: v1
  kind: Node
  metadata:
    name: full
    labels: {node-role.kubernetes.io/worker: "", node-role.kubernetes.io/gpu: x, kubernetes.io/role: edge}
  spec: {unschedulable: true}
  status:
    conditions: [{type: Ready, status: "True"}]
    addresses: [{type: Hostname, address: full}, {type: InternalIP, address: 10.0.0.1}, {type: ExternalIP, address: 192.0.2.1}]
    nodeInfo: {kubeletVersion: v1.34.3, osImage: Debian, kernelVersion: "6.1", containerRuntimeVersion: "containerd://2", architecture: amd64}
- {apiVersion: v1, kind: Node, metadata: {name: lost}, status: {conditions: [{type: Ready, status: Unknown}]}}
- {apiVersion: v1, kind: Namespace, metadata: {name: leaving, finalizers: [example.com/hold]}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: &replicated
    replicas: 5
    selector: &selector
      matchLabels: {tier: front, app: web}
      matchExpressions:
      - {key: track, operator: In, values: [stable, canary]}
      - {key: env, operator: NotIn, values: [test]}
      - {key: app, operator: Exists}
      - {key: old, operator: DoesNotExist}
    template:
      metadata: &labelled {labels: {app: web, tier: front, track: stable}}
      spec:
        containers: &containers [{name: web, image: "web:1"}, {name: logs, image: "logs:2"}]
  status: {replicas: 6, updatedReplicas: 4, readyReplicas: 3, availableReplicas: 2}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: new}, spec: {<<: *replicated, replicas: 0}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: *replicated, status: {replicas: 4, readyReplicas: 3}}
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: *replicated, status: {replicas: 4, readyReplicas: 3}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    selector: *selector
    template: {metadata: *labelled, spec: {containers: *containers, nodeSelector: {zone: a, disk: ssd}}}
  status: {desiredNumberScheduled: 5, currentNumberScheduled: 4, numberReady: 3, updatedNumberScheduled: 2, numberAvailable: 1}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: everywhere}
  spec: {selector: *selector, template: {metadata: *labelled, spec: {containers: *containers}}}
- apiVersion: apps/v1
  kind: ControllerRevision
  metadata:
    name: web-1
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web, uid: "1", controller: true}]
  revision: 3
  data: {}
- {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: orphan}, revision: 1, data: {}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: new}
  spec: &job {template: {spec: {restartPolicy: Never, containers: *containers}}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: leaving, finalizers: [example.com/hold]}, spec: *job}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: queue}
  spec: {<<: *job, parallelism: 3}
  status: {startTime: &start "2026-01-01T00:00:00Z", active: 3}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: done}
  spec: {<<: *job, completions: 4}
  status:
    startTime: *start
    completionTime: "2026-01-01T00:03:05Z"
    succeeded: 4
    conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]
- apiVersion: batch/v1
  kind: Job
  metadata: {name: failed}
  spec: *job
  status: {startTime: *start, conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: failing}
  spec: *job
  status: {startTime: *start, conditions: [{type: FailureTarget, status: "True"}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: succeeding}
  spec: *job
  status: {startTime: *start, conditions: [{type: SuccessCriteriaMet, status: "True"}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: suspended}
  spec: {<<: *job, suspend: true}
  status: {conditions: [{type: Suspended, status: "True"}]}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: new}, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: busy}
  spec: {schedule: "*/5 * * * *", timeZone: Etc/UTC, suspend: true, jobTemplate: {spec: *job}}
  status: {lastScheduleTime: *start, active: [{name: a}, {name: b}]}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: uncounted, namespace: kube-public}, spec: {hard: {pods: "1"}}}
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: team, namespace: kube-public}
  status:
    hard: {pods: "10", requests.cpu: "2", limits.memory: 1Gi, limits.cpu: "4", count/jobs.batch: "1"}
    used: {pods: "3", requests.cpu: 1500m, limits.memory: 768Mi}
- {apiVersion: v1, kind: LimitRange, metadata: {name: sizes, namespace: kube-public}, spec: {limits: [{type: Container}]}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: some}, spec: {minAvailable: 2}, status: {disruptionsAllowed: 1}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: share}, spec: {maxUnavailable: 25%}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: new}
  spec: &scaler {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: resources}
  spec:
    <<: *scaler
    minReplicas: 2
    metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: ContainerResource, containerResource: {name: memory, container: web, target: &average {type: AverageValue, averageValue: 1Gi}}}
    - &per-pod {type: Pods, pods: {metric: {name: requests}, target: *average}}
  status:
    currentReplicas: 3
    desiredReplicas: 3
    currentMetrics:
    - {type: Resource, resource: {name: cpu, current: {averageUtilization: 35, averageValue: 70m}}}
    - {type: ContainerResource, containerResource: {name: memory, container: web, current: {averageValue: 200Mi}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: outside}
  spec:
    <<: *scaler
    metrics:
    - {type: External, external: {metric: {name: queue}, target: *average}}
    - {type: Object, object: {metric: {name: hits}, describedObject: {kind: Service, name: web}, target: {type: Value, value: 2k}}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: pods}, spec: {<<: *scaler, metrics: [*per-pod]}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: polite}, value: -5, globalDefault: true, preemptionPolicy: Never}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: gvisor}, handler: runsc}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: plain}, provisioner: example.com/disk}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: example.com/disk
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer
  allowVolumeExpansion: true
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: free}
  spec: &volume {capacity: {storage: 5Gi}, accessModes: [ReadWriteMany, ReadWriteOnce], hostPath: {path: /data}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: taken}
  spec: {<<: *volume, storageClassName: plain, claimRef: {namespace: default, name: bound}}
  status: {phase: Bound, reason: Because}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: leaving, finalizers: [example.com/hold]}
  spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: bound}
  spec: {<<: *claim, storageClassName: plain, volumeName: taken}
  status: {phase: Bound, accessModes: [ReadWriteOnce], capacity: {storage: 5Gi}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: promised}, spec: {<<: *claim, volumeName: free}}
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, selector: {b: "2", a: "1"}}}
- {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: db.example.com}}
- apiVersion: v1
  kind: Service
  metadata: {name: ports}
  spec: {type: NodePort, externalIPs: [192.0.2.7], ports: [{name: a, port: 80}, {name: b, port: 53, protocol: UDP}]}
- {apiVersion: v1, kind: Service, metadata: {name: waiting}, spec: &balanced {type: LoadBalancer, ports: [{port: 80}]}}
- apiVersion: v1
  kind: Service
  metadata: {name: balanced}
  spec: {<<: *balanced, externalIPs: [192.0.2.1]}
  status: &balancers {loadBalancer: {ingress: [{hostname: lb.example.com}, {ip: 192.0.2.9}]}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: any}
  spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: many}
  spec: {ingressClassName: nginx, tls: [{hosts: [a.io]}], rules: [{host: a.io}, {}, {host: b.io}, {host: c.io}, {host: d.io}]}
  status: *balancers
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: all}, spec: {podSelector: {}}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: some}, spec: {podSelector: *selector}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: "1"}, binaryData: {b: AA==}}
- {apiVersion: v1, kind: Secret, metadata: {name: blank}, data: {a: "", b: ""}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}, secrets: [{name: blank}]}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: leader}, spec: {holderIdentity: me}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: readers}
  roleRef: {kind: Role, name: reader}
  subjects: [{kind: User, name: ann}, {kind: User, name: bo}, {kind: Group, name: ops}, {kind: ServiceAccount, name: robot, namespace: default}]
