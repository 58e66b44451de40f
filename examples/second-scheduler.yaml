# The real kube-scheduler, for the pods that say `schedulerName: second`:
#   kube-scheduler --config second-scheduler.yaml --secure-port 0
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection:
  kubeconfig: sandbox.kubeconfig
leaderElection:
  leaderElect: false
profiles:
- schedulerName: second
