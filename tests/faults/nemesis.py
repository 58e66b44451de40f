"""What goes wrong, in an order that a seed decides."""

import random
import time
from collections import Counter

from celery import Celery

TWICE = "tasks delivered twice"
FAULTS = ("worker killed", "web process killed", "PostgreSQL crashed", "PostgreSQL restarted")
FAULTS += ("Redis killed", TWICE)


def inflict(deployment, count, seed, told=lambda tally: None):
    """Each kind comes up once before any comes again, and some overlap. All is up again at the end."""
    chance, deck, tally = random.Random(seed), [], Counter()
    while tally.total() < count:
        deck = deck or chance.sample(FAULTS, len(FAULTS))
        time.sleep(chance.uniform(0.3, 1.5))
        down = []
        for _ in range(min(chance.choice([1, 1, 2]), len(deck), count - tally.total())):
            fault = deck[-1]
            if fault == TWICE:
                if down:
                    break
                _deliver_again(deployment)
            elif (part := _victim(deployment, fault, chance)).running:
                part.stop(kill=fault != "PostgreSQL restarted")
                down.append(part)
            else:
                break
            tally[deck.pop()] += 1
            time.sleep(chance.uniform(0, 0.5))
        for part in sorted(down, key=deployment.parts.index):  # the database first
            part.start()
        told(tally)
    return tally


def _victim(deployment, fault, chance):
    parts = {"worker": deployment.workers, "web": deployment.webs, "Redis": [deployment.redis]}
    return chance.choice(parts.get(fault.split()[0], [deployment.postgres]))


def _deliver_again(deployment):
    """Copies of the slices that are due, and of those just done."""
    queries = {
        "advance_run": "SELECT sandbox_id, id, slices - done FROM sandbox_run, generate_series(0, 1) done "
        "ORDER BY id DESC LIMIT 12",
        "play_slice": "SELECT id FROM sandbox_sandbox WHERE playing",
        "work_on_inquiry": "SELECT id FROM sandbox_inquiry ORDER BY id DESC LIMIT 3",
    }
    sender = Celery(broker=deployment.redis.url, set_as_current=False, fixups=[])
    with sender.connection_for_write() as broker:
        for task, query in queries.items():
            for arguments in deployment.postgres.execute(query) * 2:
                sender.send_task(f"sandbox.tasks.{task}", arguments, connection=broker)
