# The pods of flaky are due at 0, 20, 50, 100, 190 and 360 s.
# The checks fall at 7, 175, 330, 500 and 2000 s.
apiVersion: kubesandbox/v1
kind: Scenario
title: A Job replaces a failed pod after a doubling delay and gives up once the failures exceed backoffLimit
steps:
- apply:
  - apiVersion: v1
    kind: Node
    metadata: {name: node1}
    status:
      capacity: {cpu: '4', memory: 8Gi}
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: flaky}
    spec:
      backoffLimit: 5
      template:
        metadata:
          labels: {app: flaky}
          annotations: {kubesandbox/run-for: 10s, kubesandbox/exit-code: '3'}
        spec:
          containers:
          - {name: app, image: 'app:1'}
          restartPolicy: Never
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: sound}
    spec:
      completions: 3
      parallelism: 2
      template:
        metadata:
          labels: {app: sound}
          annotations: {kubesandbox/run-for: 2m}
        spec:
          containers:
          - {name: app, image: 'app:1'}
          restartPolicy: Never
- run: {seconds: 7}
- expect:
    selector: app=flaky
    has:
      status: {phase: Running}
- expect:
    selector: app=sound
    count: 2
    has:
      status: {phase: Running}
- run: {seconds: 168}
- expect:
    selector: app=flaky
    count: 4
    has:
      status:
        phase: Failed
        containerStatuses:
        - name: app
          restartCount: 0
          state:
            terminated: {exitCode: 3}
- expect: {selector: app=flaky, count: 4}
- expect:
    selector: app=sound
    count: 2
    has:
      status: {phase: Succeeded}
- expect:
    selector: app=sound
    has:
      status: {phase: Running}
- run: {seconds: 155}
- expect:
    selector: app=flaky
    count: 5
    has:
      status: {phase: Failed}
- expect: {selector: app=flaky, count: 5}
- expect:
    kind: Job
    name: flaky
    count: 0
    has:
      status:
        conditions:
        - {type: Failed, status: 'True'}
- expect:
    kind: Job
    name: sound
    has:
      status:
        succeeded: 3
        conditions:
        - {type: Complete, status: 'True'}
- run: {seconds: 170}
- expect:
    kind: Job
    name: flaky
    has:
      status:
        failed: 6
        conditions:
        - {type: Failed, status: 'True', reason: BackoffLimitExceeded, message: Job has reached the specified backoff limit}
- run: {seconds: 1500}
- expect: {selector: app=flaky, count: 6}
- expect: {selector: app=sound, count: 3}
