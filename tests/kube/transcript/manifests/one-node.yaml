apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1, kubernetes.io/os: linux}}
  status: &status
    capacity: &room {cpu: "4", memory: 4Gi, pods: "110"}
    allocatable: *room
    conditions: [{type: Ready, status: "True"}]
