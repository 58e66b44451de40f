"""Everything that reacts to changes in a cluster."""

from sandbox.engine.apiserver.events import EVENTS
from sandbox.engine.controllers.autoscaler import AUTOSCALER, NEIGHBOURS
from sandbox.engine.controllers.cron_job import CRON_JOB
from sandbox.engine.controllers.daemon_set import DAEMON_SET
from sandbox.engine.controllers.deployment import DEPLOYMENT
from sandbox.engine.controllers.disruption_budget import BUDGET
from sandbox.engine.controllers.drain import DRAIN
from sandbox.engine.controllers.job import JOB
from sandbox.engine.controllers.namespace import NAMESPACE
from sandbox.engine.controllers.node_lifecycle import HEARTBEATS, TAINTER
from sandbox.engine.controllers.ownership import OWNERSHIP
from sandbox.engine.controllers.pod_collector import POD_COLLECTOR, SWEEPER
from sandbox.engine.controllers.quota_queue import QUOTA_QUEUE
from sandbox.engine.controllers.replica_set import REPLICA_SET
from sandbox.engine.controllers.resource_quota import QUOTA
from sandbox.engine.controllers.stateful_set import STATEFUL_SET
from sandbox.engine.controllers.taint_eviction import TAINT_EVICTION
from sandbox.engine.kubelet.components import KUBELET
from sandbox.engine.rearranging.controller import REARRANGING
from sandbox.engine.scheduler.queue import SCHEDULING

# Watchers run in this order. The quota's comes first, so that what a departed pod held is free again
# before its owner tries to replace it.
CONTROLLERS = (
    QUOTA,
    QUOTA_QUEUE,
    OWNERSHIP,
    REPLICA_SET,
    DEPLOYMENT,
    STATEFUL_SET,
    DAEMON_SET,
    JOB,
    CRON_JOB,
    AUTOSCALER,
    NEIGHBOURS,
    BUDGET,
    NAMESPACE,
    *SCHEDULING,
    *KUBELET,
    HEARTBEATS,
    TAINTER,
    TAINT_EVICTION,
    POD_COLLECTOR,
    SWEEPER,
    DRAIN,
    *REARRANGING,
    EVENTS,
)
