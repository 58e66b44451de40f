# The five puzzles, then the other verbs, as a student would type them in manifests/.
# It prints the same on a sandbox and on a real control plane: see transcript.py.
# One command a line. After each that changes something, the cluster is given a few seconds to react.

# 1. The 403
kubectl apply -f one-node.yaml
kubectl create namespace shop
kubectl create quota two-pods --hard=pods=2 -n shop
kubectl run cart --image=shop:1 -n shop
kubectl run search --image=shop:1 -n shop
kubectl run checkout --image=shop:1 -n shop
kubectl run checkout --image=shop:1 -n shop --dry-run=server
kubectl get quota -n shop
kubectl describe namespace shop
kubectl create deployment checkout --image=shop:1 -n shop
kubectl get deployments,replicasets,pods -n shop -o wide
kubectl describe deployment checkout -n shop
kubectl get replicasets -n shop -o jsonpath='{.items[0].status.conditions[0].message}{"\n"}'
kubectl delete pod search -n shop
sleep 90
kubectl wait deployment/checkout --for=condition=Available -n shop
kubectl get all -n shop --show-labels
kubectl describe quota -n shop
kubectl events -n shop --for deployment/checkout
kubectl delete namespace shop
kubectl get pods -n shop

# 2. But my numbers fit
kubectl create quota team-limits --hard=limits.cpu=1,limits.memory=1Gi
kubectl apply -f 2-api.yaml
kubectl apply -f 2-api.yaml
kubectl describe resourcequota team-limits
kubectl patch deployment api --patch-file 2-version-2.yaml
kubectl rollout status deployment/api --watch=false
kubectl get replicasets --sort-by='.metadata.annotations.deployment\.kubernetes\.io/revision'
kubectl get deployment api -o jsonpath='{.status.conditions[?(@.type=="ReplicaFailure")].message}{"\n"}'
kubectl run by-hand --image=log-shipper:1
kubectl apply -f 2-defaults.yaml
kubectl describe limitrange defaults | sort
kubectl run by-hand --image=log-shipper:1 --dry-run=server -o yaml
sleep 90
kubectl get pods
kubectl set resources deployment api -c log-shipper --limits=cpu=50m,memory=2Gi --requests=memory=3Gi
kubectl set resources deployment api -c log-shipper --limits=cpu=50m,memory=64Mi
sleep 90
kubectl rollout status deployment/api
kubectl rollout history deployment/api
kubectl rollout history deployment/api --revision=3
kubectl get quota
kubectl get deployment api -o yaml
kubectl delete -f 2-api.yaml -f 2-defaults.yaml
kubectl delete quota/team-limits node/node-1

# 3. 10 GiB free, and no room for 6
kubectl apply -f 3-nodes.yaml
kubectl get nodes -L topology.kubernetes.io/zone
kubectl create priorityclass normal --value=10
kubectl create priorityclass high --value=100 --description='Hard to do without'
kubectl create priorityclass top --value=1000
kubectl create priorityclass higher --value=2000000000
kubectl get priorityclasses
kubectl describe priorityclass high system-node-critical
kubectl apply -f 3-databases.yaml
kubectl apply -f 3-neighbours.yaml
kubectl apply -f 3-models.yaml -l number=0
kubectl describe pod model-0
kubectl get events --field-selector involvedObject.name=model-0
kubectl delete pod model-0
kubectl apply -f 3-models.yaml -l number=1
kubectl get deployments
kubectl create pdb batch --selector=app=batch --min-available=1
kubectl get pdb
kubectl describe pdb batch
kubectl apply -f 3-models.yaml -l number=2
kubectl get deployments
kubectl apply -f 3-models.yaml -l number=3
kubectl get deployments
kubectl apply -f 3-models.yaml -l number=4
kubectl get pods -l 'app notin (database)' --sort-by=.status.phase -o custom-columns=APP:.metadata.labels.app,PHASE:.status.phase,PRIORITY:.spec.priority | sort
kubectl get pods --field-selector status.phase=Pending
kubectl get pdb batch -o jsonpath='{.status.currentHealthy} of {.status.desiredHealthy}{"\n"}'
kubectl delete deployments,pdb --all
kubectl delete pods -l app=model
kubectl delete -f 3-nodes.yaml

# 4. Your own scheduler
kubectl apply -f one-node.yaml
kubectl apply -f 4-web.yaml
kubectl get pods -o wide
kubectl describe pods -l app=web
for pod in $(kubectl get pods -o name); do sed "s/POD/${pod#pod/}/" 4-binding.yaml | kubectl create -f -; done
kubectl get pods -o wide
kubectl get pods -o name | head -1 | cut -d/ -f2 | xargs -I% sed s/POD/%/ 4-binding.yaml | kubectl create -f -
# After its first line, a real server's refusal goes on with a diff of its own Go structs.
kubectl set resources "$(kubectl get pods -o name | head -1)" --requests=memory=1Gi 2>&1 | head -1
kubectl patch "$(kubectl get pods -o name | head -1)" --subresource=resize -p '{"spec":{"containers":[{"name":"web","resources":{"requests":{"memory":"1Gi"}}}]}}'
kubectl set resources deployment web --requests=memory=1Gi
kubectl get pods
kubectl rollout status deployment web --watch=false
for pod in $(kubectl get pods --field-selector spec.nodeName= -o name); do sed "s/POD/${pod#pod/}/" 4-binding.yaml | kubectl create -f -; done
kubectl rollout status deployment web
kubectl get pods -o custom-columns=NAME:.metadata.name,QOS:.status.qosClass,NODE:.spec.nodeName
kubectl delete deployment web

# 5. Who gets evicted? The eviction itself takes a kubelet, so this stops at the full node.
kubectl apply -f 5-databases.yaml
kubectl run freeloader --image=freeloader:1
kubectl run modest --image=modest:1 --overrides='{"spec":{"containers":[{"name":"modest","image":"modest:1","resources":{"requests":{"memory":"1Mi"}}}]}}'
kubectl get pods -o custom-columns=NAME:.metadata.name,QOS:.status.qosClass,PHASE:.status.phase
kubectl describe node node-1 --show-events=false
kubectl describe pod orders-db
kubectl events --for pod/modest --types=Warning
kubectl delete pods --all

# Nodes: label, taint, cordon and drain
kubectl apply -f sets.yaml
kubectl create deployment web --image=web:1 --replicas=2 --port=80
kubectl run solo --image=solo:1
kubectl label node node-1 disk=ssd node-role.kubernetes.io/worker=
kubectl label node node-1 disk=hdd
kubectl annotate node node-1 owner=ops
kubectl get nodes --show-labels
kubectl taint node node-1 team=blue:NoSchedule
kubectl scale deployment web --replicas=3
kubectl get pods -l app=web -o jsonpath='{.items[*].status.conditions[?(@.reason=="Unschedulable")].message}{"\n"}'
kubectl taint node node-1 team-
kubectl create pdb web --selector=app=web --max-unavailable=0
kubectl cordon node-1
kubectl get nodes
kubectl drain node-1 --force
kubectl drain node-1 --pod-selector=run=solo
kubectl drain node-1 --pod-selector=run=solo --force
kubectl drain node-1 --pod-selector=app=web --dry-run=server --timeout=1s 2>&1 | grep 'disruption budget' | sort -u
kubectl delete pdb web
kubectl drain node-1 --ignore-daemonsets 2>&1 | sort
kubectl get pods
kubectl uncordon node-1
kubectl get daemonsets,statefulsets,pods

# Rollouts
kubectl set image deployment/web web=web:2
kubectl annotate deployment web kubernetes.io/change-cause='Version 2'
kubectl rollout history deployment web
kubectl rollout undo deployment web
kubectl rollout undo deployment web --to-revision=7
kubectl rollout restart deployment web
kubectl rollout pause deployment web
kubectl get deployment web -o wide
kubectl rollout resume deployment web
kubectl describe deployment web --show-events=false
kubectl set image daemonset/agent statefulset/db '*=tools:2'
sleep 10
kubectl rollout status daemonset agent
kubectl rollout status statefulset db
kubectl rollout history statefulset db
kubectl rollout undo daemonset agent
kubectl describe -f sets.yaml --show-events=false
kubectl scale statefulset db --current-replicas=3 --replicas=1
kubectl scale statefulset db --current-replicas=2 --replicas=1
kubectl delete -f sets.yaml

# Create, expose, autoscale
kubectl expose deployment web --cluster-ip=10.96.0.80
kubectl get services -o wide
kubectl autoscale deployment web --min=3 --max=5 --cpu=50%
kubectl get hpa -o custom-columns=NAME:.metadata.name,MAX:.spec.maxReplicas,METRIC:.spec.metrics
kubectl create configmap settings --from-literal=colour=blue
kubectl create configmap settings --from-literal=colour=blue
kubectl describe configmap settings
kubectl create cronjob nightly --image=report:1 --schedule='0 3 1 1 *'
kubectl create cronjob never --image=report:1 --schedule='at night'
kubectl create job once --image=report:1 -- report --all
kubectl get cronjobs,jobs
kubectl describe job once
kubectl delete job/once cronjob/nightly hpa/web service/web

# Apply, diff, edit, patch, replace
kubectl apply -k site
kubectl diff -k site
kubectl scale deployment shop-site --replicas=2
kubectl diff -k site | grep '^[-+] '
kubectl apply -k site --dry-run=server
kubectl apply view-last-applied deployment shop-site
kubectl delete -k site
kubectl apply --server-side -f 2-defaults.yaml
kubectl replace -f 2-defaults.yaml
kubectl get limitrange defaults -o yaml
KUBE_EDITOR='sed -i s/blue/red/' kubectl edit configmap settings
kubectl patch configmap settings --type=json -p '[{"op":"add","path":"/data/size","value":"9"}]'
kubectl patch configmap settings --type=merge -p '{"data":{"size":"9"}}'
kubectl get configmap settings -o json

# Mistakes
kubectl get pod nobody
kubectl get widgets
kubectl get pods -l 'app web'
kubectl get pods --field-selector colour=red
kubectl run lost --image=lost:1 -n nowhere
kubectl run Loud --image=loud:1
sed s/replicas/replicaz/ 4-web.yaml | kubectl create -f -
sed 's/replicas: 2/replicas: two/' 4-web.yaml | kubectl create -f -
sed 's/labels: {app: web}/labels: {app: other}/; s/name: web}/name: odd}/' 4-web.yaml | kubectl create -f -
sed s,apps/v1,apps/v1beta1, 4-web.yaml | kubectl apply -f -
kubectl patch deployment web -p '{"spec":{"selector":{"matchLabels":{"tier":"front"}},"template":{"metadata":{"labels":{"tier":"front"}}}}}'
kubectl patch configmap settings -p '{"metadata":{"resourceVersion":"1"},"data":{"size":"10"}}'
kubectl scale configmap settings --replicas=1
kubectl delete namespace default
