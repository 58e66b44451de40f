# The curve passes 256Mi 30 s after each start.
# Restarts are due at 30, 70, 120, 190, 300, 490, 820, 1150 and 1480 s, and each may add 15 s of delay.
# The checks fall at 20, 58, 470, 750 and 1430 s.
apiVersion: kubesandbox/v1
kind: Scenario
title: A container that outgrows its limit is OOM-killed and restarted ever later, up to 5 minutes; under Never its pod fails
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata:
      name: node1
      annotations:
        kubesandbox/kubelet: |
          kubeReserved:
            memory: 412Mi
        kubesandbox/memory: 300Mi
    status:
      capacity: {cpu: '4', memory: 4608Mi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: leak
      annotations: {kubesandbox/memory: '0s=136Mi,1m=376Mi'}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          limits: {memory: 256Mi}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: once
      annotations: {kubesandbox/memory: '0s=136Mi,1m=376Mi'}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          limits: {memory: 256Mi}
      restartPolicy: Never
  - apiVersion: v1
    kind: Pod
    metadata:
      name: tight
      annotations: {kubesandbox/memory: '0s=136Mi,1m=250Mi'}
    spec:
      containers:
      - name: app
        image: app:1
        resources:
          limits: {memory: 256Mi}
- run: {seconds: 20}
- expect:
    name: leak
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    name: once
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- run: {seconds: 38}
- expect:
    name: leak
    has:
      status:
        phase: Running
        containerStatuses:
        - name: app
          restartCount: 1
          lastState:
            terminated: {reason: OOMKilled, exitCode: 137}
- expect:
    name: once
    has:
      status:
        phase: Failed
        containerStatuses:
        - name: app
          restartCount: 0
          state:
            terminated: {reason: OOMKilled, exitCode: 137}
- run: {seconds: 412}
- expect:
    name: leak
    has:
      status:
        phase: Running
        containerStatuses:
        - name: app
          restartCount: 5
          ready: false
          state:
            waiting: {reason: CrashLoopBackOff}
          lastState:
            terminated: {reason: OOMKilled, exitCode: 137}
- run: {seconds: 280}
- expect:
    name: leak
    has:
      status:
        phase: Running
        containerStatuses:
        - name: app
          restartCount: 6
          state:
            waiting: {reason: CrashLoopBackOff}
- run: {seconds: 680}
- expect:
    name: leak
    has:
      status:
        phase: Running
        containerStatuses:
        - name: app
          restartCount: 8
          state:
            waiting: {reason: CrashLoopBackOff}
- expect:
    name: once
    has:
      status:
        phase: Failed
        containerStatuses:
        - {name: app, restartCount: 0}
- expect:
    name: tight
    has:
      status:
        phase: Running
        containerStatuses:
        - {name: app, restartCount: 0, ready: true}
- expect:
    kind: Node
    name: node1
    has:
      status:
        conditions:
        - {type: MemoryPressure, status: 'False'}
