"""Exports, and releases over them."""

import json
import tarfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sandbox.formats.yaml_out import to_yaml
from tests.cli.driving import kubesandbox, write
from tests.engine.builders import World, deployment, node, pod, priority_class, quota, thing
from tests.engine.importing.exports import busy_cluster, export_of, job, of_kind, with_env

HELM = {"meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "default"}


def listing(items, kind=""):
    bare = [
        {field: each[field] for field in each if not kind or field not in ("apiVersion", "kind")}
        for each in items
    ]
    return {"apiVersion": items[0]["apiVersion"] if kind else "v1", "kind": f"{kind}List", "items": bare}


def snapshot(*objects):
    """With a workload that is stuck already."""
    world = World(node(memory="4Gi"), deployment("stuck", memory="64Gi"), *objects).settle()
    return write("snapshot.yaml", to_yaml(listing(export_of(world))))


def run(*arguments, release=()):
    result = kubesandbox("run", *arguments, "-o", "json", input="---\n".join(map(to_yaml, release)))
    assert result.exit_code != 2, result.stderr
    report = json.loads(result.stdout)
    assert result.exit_code == (not report["ok"])
    return report


def names(entries):
    return [each["name"] for each in entries]


def hook(item, when):
    item["metadata"]["annotations"] = {"helm.sh/hook": when}
    return item


def test_trouble_that_the_snapshot_had_fails_nothing():
    report = run(snapshot(deployment("web", memory="1Gi")), "-", release=[deployment("web", 2, memory="1Gi")])
    assert report["ok"] and names(report["inherited"]) == ["stuck"]
    assert [(each["name"], each["ready"]) for each in report["applied"]] == [("web", 2)]


def test_a_stalled_rollout_fails_with_its_cause_and_a_fix():
    release = [deployment("web", 2, memory="1500Mi", image="app:2")]
    report = run(snapshot(deployment("web", 2, memory="1500Mi")), "-", release=release)
    (problem,) = report["advice"]["problems"]
    assert not report["ok"] and names(report["troubles"]) == ["web"]
    assert "stuck mid-rollout" in problem["summary"] and problem["fixes"]


def test_an_unchanged_release_needs_no_room_for_a_rollout():
    web = with_env(deployment("web", 2), PASSWORD="hunter2")
    assert run(snapshot(web, quota(pods="3")), "-", release=[web])["ok"]


def test_a_release_that_leaves_its_workload_stuck_fails_unless_it_left_it_alone():
    assert run(snapshot(), "-", release=[deployment("stuck", memory="64Gi")])["ok"]
    assert not run(snapshot(), "-", release=[deployment("stuck", memory="32Gi")])["ok"]


def test_a_release_fails_for_its_victims():
    release = [priority_class("high", 10), deployment("vip", memory="3Gi", priorityClassName="high")]
    report = run(snapshot(pod("victim", memory="3Gi")), "-", release=release)
    assert not report["ok"] and names(report["steps"][-1]["harmed"]) == ["victim"]


def test_a_release_removes_the_fields_it_omits_but_keeps_replicas():
    new = deployment("stuck", memory="1Gi")
    del new["spec"]["replicas"]
    old = deployment("stuck", 2, memory="1Gi", nodeSelector={"disk": "ssd"})
    assert [
        (each["ready"], each["wanted"]) for each in run(snapshot(old), "-", release=[new])["applied"]
    ] == [(2, 2)]


def test_what_a_helm_release_no_longer_has_is_deleted():
    old = [deployment("web"), deployment("worker", memory="3Gi")]
    for each in old:
        each["metadata"]["annotations"] = HELM
    new = [deployment("web"), deployment("runner", memory="3Gi")]
    new[0]["metadata"]["labels"] = {"app.kubernetes.io/managed-by": "Helm"}
    report = run(snapshot(*old), "-", release=new)
    assert report["ok"] and "Deployment worker" in report["notices"][0]


def test_hooks_run_to_their_end_and_test_hooks_are_skipped():
    migrate = hook(job("migrate"), "pre-install,pre-upgrade")
    migrate["spec"]["template"]["spec"]["containers"][0]["resources"] = {"requests": {"memory": "3Gi"}}
    release = [deployment("web", memory="3Gi"), migrate, hook(pod("probe", memory="64Gi"), "test")]
    report = run(snapshot(job("migrate")), "-", release=release)
    assert report["ok"] and "Pod probe" in report["notices"][0]
    assert [(each["name"], each["ready"]) for each in report["applied"]] == [("migrate", 1), ("web", 1)]


def test_a_namespace_that_is_assumed_is_created_with_a_notice():
    report = run("-", "-n", "shop", "--nodes", "2xm5.large", release=[deployment("web")])
    assert report["applied"][0]["namespace"] == "shop" and report["picture"]["totals"]["nodes"] == 2
    assert "assume the namespace shop" in report["notices"][-1]


def test_junit_has_a_failure_with_its_fix_and_skips_what_was_inherited():
    text = to_yaml(deployment("big", memory="5Gi")) + "---\n" + to_yaml(thing("ConfigMap", "<a\x01>"))
    result = kubesandbox("run", snapshot(), "-", "-o", "junit", input=text)
    cases = {case.get("name"): case[0] for case in ElementTree.fromstring(result.stdout).iter("testcase")}
    assert {name: each.tag for name, each in cases.items()} == {
        "ConfigMap <a\\x01>": "failure",
        "Deployment big": "failure",
        "Deployment stuck": "skipped",
    }
    assert result.exit_code == 1 and "Fix: " in cases["Deployment big"].text


@pytest.fixture(scope="module")
def export():
    return export_of(busy_cluster())


def by_kind(export):
    return {kind: of_kind(export, kind) for kind in ("Node", "Deployment", "ReplicaSet", "Pod")}


def as_cluster_info(export):
    lists = [json.dumps(listing(items, kind), indent=4) for kind, items in by_kind(export).items()]
    logs = "logs for container app of pod default/web ====\n"
    return write(
        "dump.txt", f'{lists[0]}\n==== START {logs}{{"not": json\n---\n==== END {logs}' + "\n".join(lists[1:])
    )


def as_bundle(export):
    for kind, items in by_kind(export).items():
        name = "nodes" if kind == "Node" else f"{kind.lower()}s/default"
        write(f"bundle/cluster-resources/{name}.json", json.dumps(listing(items, kind)["items"]))
    write("bundle/cluster-resources/groups.json", "[1]")
    write("bundle/cluster-resources/pods/logs/default/web/app.log", "{")
    write("bundle/version.yaml", "not: [yaml")
    return "bundle"


def as_archive(export):
    with tarfile.open("bundle.tar.gz", "w:gz") as archive:
        archive.add(as_bundle(export))
    return "bundle.tar.gz"


@pytest.mark.parametrize("saved", [as_cluster_info, as_bundle, as_archive])
def test_every_form_of_export_loads_and_agrees_with_its_cluster(export, saved):
    (report,) = run(saved(export))["imports"]
    assert report["loaded"] == {kind: len(items) for kind, items in by_kind(export).items()}
    assert report["inferred"] and not report["leftOut"] and not report["disagreements"]


def test_the_report_names_what_could_change_the_answer_and_where_it_differs():
    autoscaler = deployment("scaler", image="registry.example/cluster-autoscaler:v1")
    objects = export_of(World(node(), autoscaler, pod("waiting", schedulerName="none")).settle())
    waiting = next(each for each in objects if each["metadata"]["name"] == "waiting")
    said = "0/1 nodes are available: 1 node(s) exceed max volume count."
    waiting["spec"]["schedulerName"] = "default-scheduler"
    waiting["status"]["conditions"] = [{"type": "PodScheduled", "reason": "Unschedulable", "message": said}]
    text = kubesandbox("why", write("all.json", json.dumps(listing(objects)))).stdout
    assert "The cluster autoscaler runs there" in text
    assert f"default/waiting: it finds a node here, where the real scheduler says: {said}" in text


def test_yaml_that_lost_its_indentation_is_said_to_have():
    flat = "\n".join(line.strip() for line in to_yaml(deployment()).splitlines())
    result = kubesandbox("run", write("app.yaml", flat))
    assert result.exit_code == 2 and "app.yaml, line 4: this has lost its indentation" in result.stderr


def test_a_broken_archive_is_refused_by_its_name():
    Path("bundle.tgz").write_bytes(b"not one")
    assert "bundle.tgz: this archive cannot be read" in kubesandbox("run", "bundle.tgz").stderr
