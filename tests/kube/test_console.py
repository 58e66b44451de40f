"""The page's console, held against the real kubectl on a twin sandbox."""

import re

import pytest

from tests.engine.builders import budget, deployment, node, notes, pod, quota, thing, workload
from tests.kube.transcript.transcript import masked
from tests.live import Client

CLUSTER = [
    node("node1"),
    deployment(replicas=1, memory="1Gi", cpu="100m", annotations=notes(memory="300Mi")),
    workload("DaemonSet", "agent"),
    pod("huge", memory="99Gi", labels={"size": "large"}),
    quota(pods="20"),
    budget("web", maxUnavailable=1),
    thing("LimitRange", "bounds", spec={"limits": [{"type": "Container", "min": {"cpu": "1m"}}]}),
]
LINES = """\
get pods -o wide
get po -A --show-labels
get all
get deploy/web -o json
get nodes,quota,pdb
get pods -l size=large -o name
get pod nobody
get widgets
get pods -n kube-system
describe pod huge
describe pods -l app=web
describe node node1
describe deployment web
describe quota
describe limitrange
describe pdb web
describe namespace default
top pods
top nodes
run solo --image=solo:1
run solo --image=solo:1
create namespace shop
create deployment api --image=api:1 --replicas=2
scale deployment api --replicas=1
set image deployment/web app=app:2
set resources deployment api --limits=memory=1Gi
rollout status deployment/web
rollout history deployment/web
rollout undo deployment/web
rollout restart deployment/api
rollout pause deployment/api
label node node1 disk=ssd
label node node1 disk=hdd
label node node1 disk-
taint node node1 team=red:NoSchedule
taint node node1 team-
cordon node1
drain node1 --force
uncordon node1
delete pod solo
delete deployment api
get deployments,pods
"""


# kubectl also prints the sections of a node that only a real machine fills in.
OF_A_MACHINE = re.compile(r"^(Lease: .*\n|Addresses:\n|System Info:\n(  .*:\n)+)", re.MULTILINE)


def plain(output):
    return OF_A_MACHINE.sub("", masked(output.rstrip() + "\n"))


def console(box, line):
    return box.call("POST", "console/", json={"line": line})


def test_each_line_prints_what_kubectl_prints(box, kubectl, server_url):
    twin, printed = Client.create(server_url), {}
    for each in (box, twin):
        each.act(apply=CLUSTER)
        each.run(seconds=600)
    for number, line in enumerate(LINES.splitlines()):
        real, reply = kubectl.attempt(line), console(twin, line)
        printed[number, line] = (
            (plain(real.stdout + real.stderr), bool(real.returncode)),
            (plain(reply["output"]), reply["failed"]),
        )
        for each in (box, twin):
            each.run(seconds=10)
    assert {key: ours for key, (_, ours) in printed.items()} == {
        key: real for key, (real, _) in printed.items()
    }


@pytest.mark.parametrize("line", ["port-forward web 80", "get pods --chunk-size=1", "apply -f web.yaml"])
def test_anything_else_points_to_the_real_kubectl(box, line):
    reply = console(box, line)
    assert reply["failed"] and "real kubectl" in reply["output"]


def test_a_view_token_only_reads(box):
    box.act(apply=[pod("web")])
    viewer = box.using(box.view_token)
    assert console(viewer, "get pods -o name")["output"].strip() == "pod/web"
    assert "can only view" in console(viewer, "delete pod web")["output"]
    assert box.names("Pod") == ["web"]


@pytest.mark.parametrize(("line", "words"), [("desc", ["describe"]), ("delete pod w", ["web"])])
def test_verbs_and_names_are_completed(box, line, words):
    box.act(apply=[pod("web")])
    assert box.call("POST", "console/completions/", json={"line": line})["words"] == words
