apiVersion: kubesandbox/v1
kind: Scenario
title: The mistakes that people make in a pod
steps:
- apply:
  - {apiVersion: v1, kind: Pod, metadata: {name: p1}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 0}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p2}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 70000, protocol: tcp}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p3}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 80, name: a-very-long-port-name}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p4}, spec: {containers: [{name: app, image: 'app:1', volumeMounts: [{name: data, mountPath: /data}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p5}, spec: {containers: [{name: app, image: 'app:1', env: [{name: A, value: x, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p6}, spec: {containers: [{name: app, image: 'app:1', livenessProbe: {periodSeconds: 5}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p7}, spec: {containers: [{name: app, image: 'app:1', readinessProbe: {httpGet: {port: 80}, tcpSocket: {port: 80}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p8}, spec: {containers: [{name: app, image: 'app:1', livenessProbe: {httpGet: {port: 80}, successThreshold: 2}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p9}, spec: {containers: [{name: app, image: 'app:1', imagePullPolicy: always}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p10}, spec: {containers: [{name: app, image: 'app:1', env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.nam}}}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p11}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 80}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p12}, spec: {containers: [{name: app, image: 'app:1', securityContext: {runAsUser: -1}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p13}, spec: {containers: [{name: app, image: 'app:1', env: [{value: x}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p14}, spec: {containers: [{name: app, image: 'app:1', env: [{name: A, value: 1}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p15}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: '80'}]}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p16}, spec: {containers: [{name: app, image: 'app:1', command: sleep 5}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p17}, spec: {containers: [{name: app, image: 'app:1'}], restartPolicy: never}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p18}, spec: {containers: [{name: app, image: 'app:1'}], dnsPolicy: None}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p19}, spec: {containers: [{name: app, image: 'app:1'}], activeDeadlineSeconds: 0}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p20}, spec: {containers: [{name: app, image: 'app:1', ports: [{containerPort: 80, hostPort: 81}]}], hostNetwork: true}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p21}, spec: {containers: [{name: app, image: 'app:1'}], volumes: [{name: a, emptyDir: {}}, {name: a, emptyDir: {}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p22}, spec: {containers: [{name: app, image: 'app:1'}], volumes: [{name: a, emptyDir: {}, hostPath: {path: /x}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p23}, spec: {containers: [{name: app, image: 'app:1'}], initContainers: [{name: app, image: 'app:1'}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p24}, spec: {containers: [{name: app, image: 'app:1'}], initContainers: [{name: init, image: 'app:1', readinessProbe: {tcpSocket: {port: 80}}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p25}, spec: {containers: [{name: app, image: 'app:1'}], nodeSelector: {disk: a b}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p26}, spec: {containers: [{name: app, image: 'app:1'}], priority: 5}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p27}, spec: {containers: [{name: app, image: 'app:1'}], preemptionPolicy: Never}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p28}, spec: {containers: [{name: app, image: 'app:1'}], overhead: {memory: 1Mi}}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p29}, spec: {containers: [{name: app, image: 'app:1'}], hostname: My_Host}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p30}, spec: {containers: [{name: app, image: 'app:1'}], serviceAccountName: Bad_Name}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p31}, spec: {containers: [{name: app, image: 'app:1'}], volumes: [{name: a, configMap: {}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p32}, spec: {containers: [{name: app, image: 'app:1'}], volumes: [{name: a, persistentVolumeClaim: {}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p33}, spec: {containers: [{name: app, image: 'app:1', volumeMounts: [{name: a, mountPath: /x}, {name: a, mountPath: /x}]}], volumes: [{name: a, emptyDir: {}}]}}
  - {apiVersion: v1, kind: Pod, metadata: {name: p34, labels: {version: 1}}, spec: {containers: [{name: app, image: 'app:1'}]}}
