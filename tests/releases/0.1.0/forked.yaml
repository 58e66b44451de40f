apiVersion: kubesandbox/v1
kind: Scenario
seed: 7
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node1
    status:
      allocatable:
        cpu: "16"
        memory: 16Gi
  - apiVersion: v1
    kind: Node
    metadata:
      name: node2
    status:
      allocatable:
        cpu: "16"
        memory: 16Gi
  - apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: report
    spec:
      schedule: '*/5 * * * *'
      jobTemplate:
        spec:
          template:
            metadata:
              labels:
                app: report
              annotations: {}
            spec:
              containers:
              - name: app
                image: app:1
                resources:
                  requests: {}
                  limits: {}
              restartPolicy: Never
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 3
      selector:
        matchLabels:
          app: web
      template:
        metadata:
          labels:
            app: web
        spec:
          containers:
          - name: app
            image: app:1
            resources:
              requests:
                memory: 64Mi
                cpu: 10m
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata:
      name: web
    spec:
      scaleTargetRef:
        apiVersion: apps/v1
        kind: Deployment
        name: web
      maxReplicas: 5
      metrics:
      - type: Resource
        resource:
          name: cpu
          target:
            type: Utilization
            averageUtilization: 50
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: db
    spec:
      selector:
        matchLabels:
          app: db
      template:
        metadata:
          labels:
            app: db
          annotations: {}
        spec:
          containers:
          - name: app
            image: app:1
            resources:
              requests: {}
              limits: {}
      replicas: 3
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: agent
    spec:
      selector:
        matchLabels:
          app: agent
      template:
        metadata:
          labels:
            app: agent
          annotations: {}
        spec:
          containers:
          - name: app
            image: app:1
            resources:
              requests: {}
              limits: {}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: crasher
      annotations:
        kubesandbox/run-for: 1s
        kubesandbox/exit-code: "1"
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          requests:
            memory: 64Mi
            cpu: 10m
- run:
    seconds: 700
- request:
    verb: renumber
    version: 168
- fail:
    name: node2
- run:
    seconds: 100
