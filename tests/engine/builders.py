"""Objects with dull defaults, and a cluster that is driven in the vocabulary of scenarios."""

from sandbox.engine.actions import Settled, Target, Until
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.render import render_events
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action


def thing(kind, name, *, labels=None, annotations=None, namespace=None, **body):
    metadata = {"name": name, "labels": labels, "annotations": annotations, "namespace": namespace}
    metadata = {field: value for field, value in metadata.items() if value}
    return {"apiVersion": KINDS[kind].api_version, "kind": kind, "metadata": metadata, **body}


def notes(**values):
    """`notes(run_for="1m")` is the annotation kubesandbox/run-for."""
    return {f"kubesandbox/{name.replace('_', '-')}": text for name, text in values.items()}


def node(name="node1", memory="8Gi", cpu="8", *, zone=None, labels=None, annotations=None, **spec):
    labels = (labels or {}) | ({"topology.kubernetes.io/zone": zone} if zone else {})
    status = {"capacity": {"cpu": cpu, "memory": memory}}
    return thing("Node", name, labels=labels, annotations=annotations, spec=spec, status=status)


def container(name="app", *, memory=None, cpu=None, limit=None, **fields):
    requests = {resource: amount for resource, amount in (("memory", memory), ("cpu", cpu)) if amount}
    resources = {"requests": requests, "limits": {"memory": limit} if limit else {}}
    return {"name": name, "image": "app:1", "resources": resources, **fields}


def template(labels=None, annotations=None, *, memory=None, cpu=None, limit=None, image="app:1", **spec):
    return {
        "metadata": {"labels": labels or {}, "annotations": annotations or {}},
        "spec": {"containers": [container(memory=memory, cpu=cpu, limit=limit, image=image)], **spec},
    }


def pod(name, *, labels=None, annotations=None, namespace=None, **options):
    spec = template(**options)["spec"]
    return thing("Pod", name, labels=labels, annotations=annotations, namespace=namespace, spec=spec)


def workload(kind, name, *, spec=None, namespace=None, **options):
    labels = {"app": name}
    shared = {"selector": {"matchLabels": labels}, "template": template(labels, **options)}
    return thing(kind, name, namespace=namespace, spec=shared | (spec or {}))


def deployment(name="web", replicas=1, *, spec=None, **options):
    return workload("Deployment", name, spec={"replicas": replicas, **(spec or {})}, **options)


def quota(name="quota", namespace=None, **hard):
    hard = {item.replace("_", "."): amount for item, amount in hard.items()}
    return thing("ResourceQuota", name, namespace=namespace, spec={"hard": hard})


def budget(app, **spec):
    return thing("PodDisruptionBudget", app, spec={"selector": {"matchLabels": {"app": app}}, **spec})


def priority_class(name, value, **fields):
    return thing("PriorityClass", name, value=value, **fields)


class World:
    def __init__(self, *objects, seed=0):
        self.sim = Simulation.new(seed)
        self.log = []
        if objects:
            self.apply(*objects)

    def attempt(self, **action):
        """The results of one action, whatever they are."""
        return self.sim.act(read_action(action))

    def do(self, **action):
        results = self.attempt(**action)
        assert results and all(result.code < 300 for result in results), results
        return self

    def apply(self, *objects):
        return self.do(apply=list(objects))

    def run(self, seconds):
        self.sim.run(Until(self.sim.now + round(seconds * 1000)))
        return self

    def settle(self):
        self.loops = self.sim.run(Settled()).loops
        return self

    @property
    def seconds(self):
        return self.sim.now / 1000

    def get(self, kind, name, namespace="default"):
        found = self.sim.find(Target(kind, namespace, name))
        return found[0] if found else None

    def status(self, name, kind="Pod"):
        return self.get(kind, name)["status"]

    def pods(self, selector=None, namespace="default"):
        return self.sim.find(Target("Pod", namespace, selector=selector))

    def phases(self, selector=None):
        return sorted(each["status"]["phase"] for each in self.pods(selector))

    def placements(self, selector=None):
        return sorted(each["spec"].get("nodeName", "") for each in self.pods(selector))

    def events(self, reason):
        """Kubernetes' Events with this reason, so far."""
        self.log += self.sim.take_events()
        return [event for event in render_events(self.log) if event["reason"] == reason]


def condition(item, name):
    return next((each for each in item["status"].get("conditions", ()) if each["type"] == name), None)
