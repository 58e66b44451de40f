"""Builders for the kinds of workload beyond Deployments, and ways to read what they did."""

from sandbox.engine.actions import Target
from tests.engine.builders import template, thing, workload


def stateful_set(name="db", replicas=3, *, spec=None, **options):
    return workload("StatefulSet", name, spec={"replicas": replicas, **(spec or {})}, **options)


def daemon_set(name="agent", **options):
    return workload("DaemonSet", name, **options)


def job_spec(name, spec, **options):
    return {"template": template({"app": name}, **{"restartPolicy": "Never", **options}), **(spec or {})}


def job(name="work", *, spec=None, **options):
    return thing("Job", name, spec=job_spec(name, spec, **options))


def cron_job(schedule, name="report", *, spec=None, of_job=None, **options):
    jobs = {"spec": job_spec(name, of_job, **options)}
    return thing("CronJob", name, spec={"schedule": schedule, "jobTemplate": jobs, **(spec or {})})


def utilization(percent, resource="cpu"):
    target = {"type": "Utilization", "averageUtilization": percent}
    return {"type": "Resource", "resource": {"name": resource, "target": target}}


def autoscaler(*metrics, most=10, kind="Deployment", name="web", **spec):
    reference = {"apiVersion": "apps/v1", "kind": kind, "name": "web"}
    spec = {"scaleTargetRef": reference, "maxReplicas": most, "metrics": list(metrics), **spec}
    return thing("HorizontalPodAutoscaler", name, spec=spec)


def change(world, kind, name, **spec):
    return world.do(patch={"kind": kind, "name": name, "patch": {"spec": spec}})


def set_image(world, kind, name, image):
    return change(world, kind, name, template={"spec": {"containers": [{"name": "app", "image": image}]}})


def images(world):
    return [each["spec"]["containers"][0]["image"] for each in world.pods()]


def names(world, kind="Pod"):
    return [each["metadata"]["name"] for each in world.sim.find(Target(kind, "default"))]


def timeline(world, cause):
    """When, in seconds, each event with this class of cause happened, and the cause."""
    world.log += world.sim.take_events()
    return [(each.at / 1000, each.cause) for each in world.log if type(each.cause).__name__ == cause]


def times(world, cause):
    return [at for at, _ in timeline(world, cause)]


def messages(world, reason):
    return [each["message"] for each in world.events(reason)]
