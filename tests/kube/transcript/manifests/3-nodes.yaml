apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata: {name: east-1, labels: {kubernetes.io/hostname: east-1, kubernetes.io/os: linux, topology.kubernetes.io/zone: east}}
  status: &status
    capacity: &room {cpu: "8", memory: 16Gi, pods: "110"}
    allocatable: *room
    conditions: [{type: Ready, status: "True"}]
- apiVersion: v1
  kind: Node
  metadata: {name: east-2, labels: {kubernetes.io/hostname: east-2, kubernetes.io/os: linux, topology.kubernetes.io/zone: east}}
  status: *status
- apiVersion: v1
  kind: Node
  metadata: {name: north-1, labels: {kubernetes.io/hostname: north-1, kubernetes.io/os: linux, topology.kubernetes.io/zone: north}}
  status: *status
- apiVersion: v1
  kind: Node
  metadata: {name: north-2, labels: {kubernetes.io/hostname: north-2, kubernetes.io/os: linux, topology.kubernetes.io/zone: north}}
  status: *status
- apiVersion: v1
  kind: Node
  metadata: {name: west-1, labels: {kubernetes.io/hostname: west-1, kubernetes.io/os: linux, topology.kubernetes.io/zone: west}}
  status: *status
- apiVersion: v1
  kind: Node
  metadata: {name: west-2, labels: {kubernetes.io/hostname: west-2, kubernetes.io/os: linux, topology.kubernetes.io/zone: west}}
  status: *status
