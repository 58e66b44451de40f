"""The expected values are what kubectl-convert 1.34 gives."""

import pytest

from tests.engine.builders import World, node, template, thing


def applied(kind, version, **spec):
    world = World(node())
    (result,) = world.attempt(apply=[thing(kind, "old", spec=spec) | {"apiVersion": version}])
    assert result.code == 201, result.message
    assert f'no matches for kind "{kind}" in version "{version}"' in result.warnings[0]
    assert not any("unknown field" in each for each in result.warnings)
    return world.settle(), world.get(kind, "old")["spec"]


@pytest.mark.parametrize(
    ("kind", "version", "defaults"),
    [
        ("Deployment", "extensions/v1beta1", {"progressDeadlineSeconds": 2**31 - 1}),
        ("Deployment", "apps/v1beta1", {"revisionHistoryLimit": 2}),
        ("DaemonSet", "extensions/v1beta1", {"updateStrategy": {"type": "OnDelete"}}),
        ("StatefulSet", "apps/v1beta1", {"updateStrategy": {"type": "OnDelete"}}),
    ],
)
def test_an_old_workload_gets_its_selector_and_its_old_defaults(kind, version, defaults):
    world, spec = applied(kind, version, template=template({"app": "old"}))
    assert world.phases("app=old") == ["Running"] and defaults.items() <= spec.items()


def test_an_old_budgets_empty_selector_still_matches_nothing():
    assert "selector" not in applied("PodDisruptionBudget", "policy/v1beta1", selector={}, minAvailable=1)[1]


def test_an_old_autoscalers_metrics_are_reshaped():
    metric = {"type": "Resource", "resource": {"name": "cpu", "targetAverageUtilization": 50}}
    target = {"apiVersion": "extensions/v1beta1", "kind": "Deployment", "name": "web"}
    _, spec = applied(
        "HorizontalPodAutoscaler",
        "autoscaling/v2beta1",
        scaleTargetRef=target,
        maxReplicas=3,
        metrics=[metric],
    )
    assert spec["metrics"][0]["resource"]["target"] == {"type": "Utilization", "averageUtilization": 50}


def test_an_old_ingress_names_its_services_the_new_way():
    _, spec = applied("Ingress", "extensions/v1beta1", backend={"serviceName": "web", "servicePort": 80})
    assert spec == {"defaultBackend": {"service": {"name": "web", "port": {"number": 80}}}}


def test_a_kind_with_no_successor_is_refused_as_kubernetes_refuses_it():
    policy = {"apiVersion": "policy/v1beta1", "kind": "PodSecurityPolicy", "metadata": {"name": "old"}}
    assert "no matches for kind" in World().attempt(apply=[policy])[0].message
