apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: orders-db, labels: {tier: db}}
  spec: &database
    containers: [{name: db, image: "db:1", resources: {requests: {memory: 2Gi}}}]
- {apiVersion: v1, kind: Pod, metadata: {name: users-db, labels: {tier: db}}, spec: *database}
