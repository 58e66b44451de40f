"""A simulated day, in which usage rises and falls, autoscalers follow, CronJobs run and leaks get evicted."""

from collections.abc import Iterator
from random import Random

from benchmarks import workloads
from benchmarks.rows import Row, require
from benchmarks.workloads import Json, Size
from tests.live import Client, Server
from tests.manifests import deployment, manifest, pod_spec

SCHEDULES = ("*/5 * * * *", "*/15 * * * *", "7 * * * *", "0 */6 * * *")


def _wave(random: Random, request: int, unit: str) -> str:
    """Low by night, and over its request at a peak."""
    peak = random.randint(8, 16)
    shares = {0: 0.4, peak - 5: 0.45, peak: 1.1, peak + 2: 1.0, peak + 6: 0.5, 24: 0.4}
    return ",".join(f"{hour}h={round(request * share)}{unit}" for hour, share in shares.items())


def _with_usage(app: Json, **curves: str) -> Json:
    app["spec"]["template"]["metadata"]["annotations"] = {
        f"kubesandbox/{name}": curves[name] for name in curves
    }
    return app


def _autoscaler(app: Json) -> Json:
    name, replicas = app["metadata"]["name"], app["spec"]["replicas"]
    cpu = {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 70}}
    spec = {
        "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": name},
        "minReplicas": replicas,
        "maxReplicas": 2 * replicas,
        "metrics": [{"type": "Resource", "resource": cpu}],
    }
    return manifest("autoscaling/v2", "HorizontalPodAutoscaler", name, spec=spec)


def _cron_job(name: str, schedule: str) -> Json:
    pod = {
        "metadata": {"annotations": {"kubesandbox/run-for": "2m"}},
        "spec": pod_spec(restartPolicy="Never"),
    }
    spec = {"schedule": schedule, "jobTemplate": {"spec": {"template": pod}}}
    return manifest("batch/v1", "CronJob", name, spec=spec)


def with_margins(nodes: list[Json]) -> list[Json]:
    """Given only a capacity, a kubelet keeps a margin in which to evict."""
    return [node | {"status": {"capacity": node["status"]["allocatable"]}} for node in nodes]


def objects(random: Random, pods: int) -> list[Json]:
    """Every Deployment's usage moves. A fifth have autoscalers, with as many CronJobs, and a few pods leak."""
    apps = workloads.deployments(random, "plain", pods)
    for app in apps:
        requests = app["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]
        memory, cpu = int(requests["memory"].removesuffix("Mi")), int(requests["cpu"].removesuffix("m"))
        _with_usage(app, memory=_wave(random, memory, "Mi"), cpu=_wave(random, cpu, "m"))
    scaled = apps[::5]
    leaks = [
        _with_usage(
            deployment(f"leak-{n}", 10, memory="1Gi"), memory=f"0s=1Gi,{random.randint(8, 20)}h=256Gi"
        )
        for n in range(pods // 1000 or 1)
    ]
    cron_jobs = [_cron_job(f"cron-{n}", SCHEDULES[n % len(SCHEDULES)]) for n in range(len(scaled))]
    return [*apps, *leaks, *map(_autoscaler, scaled), *cron_jobs]


def day(server: Server, random: Random, size: Size) -> Iterator[Row]:
    box = Client.create(server.url, seed=random.getrandbits(32))
    box.act(apply=with_margins(workloads.nodes(random, size.nodes)) + objects(random, size.pods))
    with (row := Row(f"A simulated day: {size}", target=10)).timing():
        box.run(seconds=24 * 3600)
    require(
        any(pod["status"].get("reason") == "Evicted" for pod in box.objects("Pod")), "nothing was evicted"
    )
    scalers = box.objects("HorizontalPodAutoscaler")
    require(all("lastScaleTime" in each["status"] for each in scalers), "an autoscaler never scaled")
    require(
        all("lastSuccessfulTime" in each["status"] for each in box.objects("CronJob")), "a CronJob never ran"
    )
    yield row
