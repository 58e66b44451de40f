"""Small fragmented clusters, described in plain numbers and built with each pod on a chosen node."""

from dataclasses import dataclass, replace
from random import Random

from tests.engine.builders import World, budget, pod, workload
from tests.manifests import node

ZONE, HOSTNAME = "topology.kubernetes.io/zone", "kubernetes.io/hostname"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
CORDON, UNCORDON = ({"spec": {"unschedulable": state}} for state in (True, False))


@dataclass(frozen=True)
class Machine:
    name: str
    memory: int  # GiB
    cpu: int
    zone: str
    tainted: bool = False
    cordoned: bool = False


@dataclass(frozen=True)
class App:
    name: str
    memory: int
    cpu: int = 1
    zone: str = ""  # its nodeSelector
    tolerant: bool = False
    port: bool = False  # all that have one have the same
    shuns: str = ""  # an app, on its node
    shuns_in_zone: str = ""
    follows: str = ""  # an app, in its zone
    spread: bool = False  # over zones
    stays: str = ""  # "budget" or "marked"
    one_at_a_time: bool = False  # by its budget


@dataclass(frozen=True)
class Layout:
    machines: tuple[Machine, ...]
    pods: tuple[tuple[App, Machine], ...]
    stuck: App


def fits(app, machine, pods, machines):
    """The scheduler's rules as its documentation gives them, for the tests to check the planner by."""
    here = [other for other, at in pods if at == machine]
    near = [other for other, at in pods if at.zone == machine.zone]
    refusals = (
        machine.cordoned,
        machine.tainted and not app.tolerant,
        app.zone not in ("", machine.zone),
        app.memory + sum(other.memory for other in here) > machine.memory,
        app.cpu + sum(other.cpu for other in here) > machine.cpu,
        app.port and any(other.port for other in here),
        any(app.shuns == other.name or other.shuns == app.name for other in here),
        any(app.shuns_in_zone == other.name or other.shuns_in_zone == app.name for other in near),
        app.follows and all(other.name != app.follows for other in near),
    )
    if any(refusals):
        return False
    zones = {each.zone for each in machines if app.zone in ("", each.zone)} if app.spread else ()
    counts = {zone: sum(other == app and at.zone == zone for other, at in pods) for zone in zones}
    return not app.spread or counts[machine.zone] == min(counts.values())


def _random_app(random, name, names):
    rule = random.choice(
        [{}] * 7
        + [
            {"zone": random.choice("ab")},
            {"tolerant": True},
            {"port": True},
            {"shuns": name},
            {"shuns": random.choice(names)},
            {"shuns_in_zone": random.choice(names)},
            {"follows": random.choice([each for each in names if each != name])},
            {"spread": True},
            {"stays": random.choice(("budget", "marked"))},
            {"one_at_a_time": True},
        ]
    )
    return App(name, random.randint(1, 5), random.choice((1, 1, 1, 2, 3)), **rule)


def fragmented(seed):
    """The stuck pod fits on no node, and would fit in the sum of what is free."""
    random = Random(seed)
    while True:
        machines = tuple(
            Machine(f"n{n}", random.choice((8, 10, 12)), 8, "ab"[n % 2], random.random() < 0.08)
            for n in range(random.randint(3, 4))
        )
        names = [f"app{n}" for n in range(random.randint(4, 7))]
        apps, pods = [_random_app(random, name, names) for name in names], []
        for machine in machines:
            free = machine.memory
            for app in random.choices(apps, k=6):
                if free - app.memory >= random.randint(0, 2) and fits(app, machine, pods, machines):
                    pods.append((app, machine))
                    free -= app.memory
        stuck = replace(_random_app(random, "stuck", names), memory=random.randint(4, 8), stays="")
        stuck = replace(stuck, one_at_a_time=False)
        free = sum(each.memory for each in machines) - sum(app.memory for app, _ in pods)
        placeable = any(fits(stuck, machine, pods, machines) for machine in machines)
        if free >= stuck.memory and not placeable and len(pods) <= 11:
            return Layout(machines, tuple(pods), stuck)


def _options(app):
    def about(name, topology):
        return {"labelSelector": {"matchLabels": {"app": name}}, "topologyKey": topology}

    options = {"memory": f"{app.memory}Gi", "cpu": str(app.cpu)}
    if app.zone:
        options["nodeSelector"] = {ZONE: app.zone}
    if app.tolerant:
        options["tolerations"] = [{"key": "special", "operator": "Exists"}]
    if app.shuns or app.shuns_in_zone:
        term = about(app.shuns, HOSTNAME) if app.shuns else about(app.shuns_in_zone, ZONE)
        options["affinity"] = {"podAntiAffinity": {REQUIRED: [term]}}
    if app.follows:
        options["affinity"] = {"podAffinity": {REQUIRED: [about(app.follows, ZONE)]}}
    if app.spread:
        evenly = {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
        options["topologySpreadConstraints"] = [about(app.name, ZONE) | evenly]
    if app.stays == "marked":
        options["annotations"] = {"karpenter.sh/do-not-disrupt": "true"}
    return options


def _with_port(spec, app):
    if app.port:
        spec["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80}]


def _objects(layout):
    for machine in layout.machines:
        taints = [{"key": "special", "effect": "NoSchedule"}] if machine.tainted else []
        spec = {"unschedulable": True, "taints": taints}
        yield node(machine.name, machine.cpu, f"{machine.memory}Gi", {ZONE: machine.zone}) | {"spec": spec}
    apps = [app for app, _ in layout.pods]
    for app in dict.fromkeys(apps):
        made = workload("Deployment", app.name, spec={"replicas": apps.count(app)}, **_options(app))
        _with_port(made["spec"]["template"]["spec"], app)
        yield made
        if app.stays == "budget" or app.one_at_a_time:
            yield budget(app.name, maxUnavailable=int(app.one_at_a_time))


def set_up(layout, act, pods):
    """`act` does some actions and settles, and `pods` lists the pods: in a sandbox, or on a real cluster."""
    act({"apply": list(_objects(layout))})
    names = {app.name: [] for app, _ in layout.pods}
    for each in pods():
        names[each["metadata"]["labels"]["app"]].append(each["metadata"]["name"])
    act(*[{"bind": {"name": names[app.name].pop(), "node": at.name}} for app, at in layout.pods])
    opened = [each.name for each in layout.machines if not each.cordoned]
    act(*[{"patch": {"kind": "Node", "name": name, "patch": UNCORDON}} for name in opened])
    stuck = pod(layout.stuck.name, labels={"app": layout.stuck.name}, **_options(layout.stuck))
    _with_port(stuck["spec"], layout.stuck)
    act({"apply": [stuck]})


def world_of(layout, seed=0):
    world = World(seed=seed)

    def act(*actions):
        for action in actions:
            world.do(**action)
        world.settle()

    set_up(layout, act, world.pods)
    return world
