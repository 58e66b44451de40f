"""Random objects. Sizes are coarse and nodes unequal, so that room runs out and scores seldom tie."""

from tests.parity.api import KINDS

ZONE, HOST = "topology.kubernetes.io/zone", "kubernetes.io/hostname"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
APPS = ("web", "api", "db", "cache")
PRIORITIES = {"low": 10, "middle": 100, "high": 1000}
NODE_SIZES = (("2", "3Gi"), ("3", "7Gi"), ("4", "5Gi"), ("5500m", "11Gi"), ("1500m", "9G"), ("7", "4000Mi"))
CPUS = ("250m", "400m", "0.5", "700m", "1", "1200m", "2")
MEMORIES = ("256Mi", "500M", "700Mi", "1Gi", "1.5Gi", "2G", "3Gi")
QUOTA_ITEMS = {
    "pods": ("3", "5", "8"),
    "count/pods": ("4", "9"),
    "requests.cpu": ("2", "3500m", "6"),
    "memory": ("3Gi", "6G", "10Gi"),
    "limits.cpu": ("4", "9"),
    "limits.memory": ("5Gi", "12Gi"),
}


def _object(kind, name, labels=None, **body):
    version = KINDS[kind][0].partition("/")[2]
    metadata = {"name": name} | ({"labels": labels} if labels else {})
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **body}


def _app(name):
    return {"matchLabels": {"app": name}}


class RandomObjects:
    def __init__(self, rng):
        self.rng = rng

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *options):
        return self.rng.choice(options)

    def some(self, **fields):
        """Each field is (how likely it is to be there, its value)."""
        return {name: value for name, (probability, value) in fields.items() if self.chance(probability)}

    def taint(self, *effects):
        return {"key": "team", "value": self.pick("red", "blue"), "effect": self.pick(*effects)}

    def node(self, number, size):
        labels = {"disk": self.pick("ssd", "hdd")} | ({ZONE: self.pick(*"abc")} if self.chance(0.9) else {})
        room = {"cpu": size[0], "memory": size[1]} | self.some(pods=(0.15, self.pick("2", "4")))
        spec = self.some(taints=(0.25, [self.taint("NoSchedule", "PreferNoSchedule", "NoExecute")]))
        return _object("Node", f"node{number}", labels, spec=spec, status={"allocatable": room})

    def priority_class(self, name):
        extras = self.some(preemptionPolicy=(0.15, "Never"), globalDefault=(0.3 * (name == "low"), True))
        return _object("PriorityClass", name, value=PRIORITIES[name], **extras)

    def hard(self, items):
        return {item: self.pick(*QUOTA_ITEMS[item]) for item in items}

    def quota(self):
        scope = self.pick(None, None, None, "BestEffort", "NotBestEffort", "NotTerminating", "PriorityClass")
        items = ["pods"] if scope == "BestEffort" else self.rng.sample(list(QUOTA_ITEMS), self.pick(1, 2))
        spec = {"hard": self.hard(items)}
        if scope == "PriorityClass":
            classes = {"operator": self.pick("In", "NotIn"), "values": self.rng.sample(list(PRIORITIES), 2)}
            spec["scopeSelector"] = {"matchExpressions": [{"scopeName": scope, **classes}]}
        elif scope:
            spec["scopes"] = [scope]
        return _object("ResourceQuota", "quota", spec=spec)

    def limit_range(self):
        # Each bound names one resource, since Kubernetes lists several breaches of it in a random order.
        container = self.some(
            default=(0.8, {"cpu": self.pick("1", "2"), "memory": self.pick("1Gi", "2Gi")}),
            defaultRequest=(0.6, {"cpu": "300m", "memory": "400Mi"}),
            min=(0.15, {"cpu": "300m"}),
            max=(0.3, {"memory": "2Gi"}),
            maxLimitRequestRatio=(0.15, {"cpu": "4"}),
        )
        limits = [{"type": "Container", **container}]
        if self.chance(0.15):
            limits.append({"type": "Pod", "max": {"cpu": "3"}})
        return _object("LimitRange", "limits", spec={"limits": limits})

    def budget(self, app):
        rule = {self.pick("minAvailable", "maxUnavailable"): self.pick(0, 1, 1, 2, "34%", "50%", "100%")}
        return _object("PodDisruptionBudget", app, spec={"selector": _app(app), **rule})

    def resources(self, largest=None):
        if self.chance(0.08):
            return {}
        requests, limits, limited = {}, {}, self.chance(0.5)
        for name, sizes in (("cpu", CPUS[:largest]), ("memory", MEMORIES[:largest])):
            low = self.rng.randrange(len(sizes))
            if self.chance(0.9):
                requests[name] = sizes[low]
            if limited and self.chance(0.9):
                limits[name] = self.pick(*sizes[low : low + 3])
        return {"requests": requests, "limits": limits}

    def _node_affinity(self):
        def term():
            key, value = self.pick(("disk", "ssd"), (ZONE, "a"), (ZONE, "b"))
            return {
                "matchExpressions": [{"key": key, "operator": self.pick("In", "NotIn"), "values": [value]}]
            }

        required = {"nodeSelectorTerms": [term() for _ in range(self.pick(1, 2))]}
        return self.pick(
            {REQUIRED: required}, {PREFERRED: [{"weight": self.pick(1, 50), "preference": term()}]}
        )

    def _pod_affinity(self, apps):
        term = {"topologyKey": self.pick(ZONE, HOST), "labelSelector": _app(self.pick(*apps))}
        weighted = {"weight": self.pick(10, 100), "podAffinityTerm": term}
        return self.pick({REQUIRED: [term]}, {PREFERRED: [weighted]})

    def _spread(self, app):
        return {
            "maxSkew": self.pick(1, 1, 2),
            "topologyKey": self.pick(ZONE, HOST),
            "whenUnsatisfiable": self.pick("DoNotSchedule", "ScheduleAnyway"),
            "labelSelector": _app(app),
        } | self.some(nodeTaintsPolicy=(0.3, "Honor"), nodeAffinityPolicy=(0.2, "Ignore"))

    def pod_spec(self, app, neighbours):
        main = {"name": "app", "image": "app:1", "resources": self.resources()}
        main |= self.some(ports=(0.12, [{"containerPort": 80, "hostPort": self.pick(80, 80, 8080)}]))
        helper = {"name": "helper", "image": "helper:1", "resources": self.resources(3)}
        tolerated = self.pick(
            {"operator": "Exists"}, {"value": "red"}, {"value": "blue", "effect": "NoSchedule"}
        )
        affinity = self.some(
            nodeAffinity=(0.2, self._node_affinity()),
            podAffinity=(0.15, self._pod_affinity([app, *neighbours])),
            podAntiAffinity=(0.22, self._pod_affinity([app, app, *neighbours])),
        )
        return {"containers": [main]} | self.some(
            initContainers=(0.25, [helper | self.some(restartPolicy=(0.6, "Always"))]),
            priorityClassName=(0.5, self.pick(*PRIORITIES)),
            nodeSelector=(0.1, {"disk": self.pick("ssd", "hdd")}),
            tolerations=(0.3, [{"key": "team", **tolerated}]),
            topologySpreadConstraints=(0.25, [self._spread(app)]),
            affinity=(bool(affinity), affinity),
        )

    def workload(self, kind, app, neighbours):
        """The objects to apply: one controller, or a few bare pods."""
        spec, labels = self.pod_spec(app, neighbours), {"app": app}
        if kind == "Pod":
            return [_object(kind, f"{app}-{n}", labels, spec=spec) for n in range(self.pick(1, 1, 2, 3))]
        fields = {"template": {"metadata": {"labels": labels}, "spec": spec}}
        if kind == "Job":
            spec["restartPolicy"] = "Never"
            fields |= {"parallelism": self.pick(1, 2, 3), "backoffLimit": self.pick(0, 0, 1)}
            fields |= self.some(completions=(0.8, self.pick(1, 2, 4)))
        else:
            fields["selector"] = _app(app)
        if kind in ("Deployment", "StatefulSet"):
            fields["replicas"] = self.pick(1, 2, 2, 3, 4, 5)
        if kind == "StatefulSet":
            fields |= self.some(podManagementPolicy=(0.4, "Parallel"))
        if kind == "Deployment":
            surge, unavailable = self.pick((0, 1), (1, 0), (2, "50%"), ("100%", 0))
            rolling = {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}
            fields |= self.some(strategy=(0.6, self.pick(rolling, rolling, {"type": "Recreate"})))
        return [_object(kind, app, spec=fields)]
