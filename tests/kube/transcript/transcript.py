"""Plays puzzles.sh against a cluster, and hides what may differ between two runs."""

import re
import subprocess
from itertools import groupby
from pathlib import Path

FOLDER = Path(__file__).parent
RECORDING = FOLDER / "recorded.txt"
REACTION = 4  # seconds that the cluster gets after a change
_CHANGES = re.compile(
    r"kubectl (apply|create|run|delete|patch|set|scale|label|annotate|taint|(un)?cordon|drain|expose"
    r"|autoscale|replace|edit|rollout (undo|restart|pause|resume))"
)
_RANDOM = "[bcdfghjklmnpqrstvwxz2456789]"
_AGE = r"(?:\d+[smh]){1,2}"
_MASKS = {
    # Ages and times
    rf"{_AGE} \(x\d+ over {_AGE}\)|(?<!\S){_AGE}(?=  |$)(?<!for 300s)": "AGE",
    r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ|\w{3}, \d\d \w{3} \d{4} [\d:]{8} \+0000": "TIME",
    # Generated names and identities
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}": "UID",
    rf"(?<=[-=\s]){_RANDOM}{{8,10}}\b|(?<=-){_RANDOM}{{5}}\b": "*",
    r'(?<=resourceVersion: ")\d+|(?<=resourceVersion": ")\d+': "VERSION",
    # What only a kubelet fills in: its events, and a node's conditions
    r"^ +Normal +\w+ +AGE +kubelet .*\n": "",
    r"^ +(\w+Pressure|Ready) +(True|False) +TIME +TIME.*\n": "",
    # Columns are as wide as what was hidden in them
    r"(?<=\S)  +": "  ",
    r" +$": "",
}


def commands():
    lines = (FOLDER / "puzzles.sh").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def play(environment, wait):
    """Yields each command with what it printed. `wait(seconds)` lets the cluster run."""
    for command in commands():
        if command.startswith("sleep "):
            wait(int(command.split()[1]))
            continue
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=FOLDER / "manifests",
            env=environment | {"TZ": "UTC", "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )
        yield f"$ {command}\n{masked(done.stdout)}" + (
            f"[exit {done.returncode}]\n" if done.returncode else ""
        )
        if _CHANGES.search(command) and not done.returncode:
            wait(REACTION)


def masked(output):
    for pattern, mask in _MASKS.items():
        output = re.sub(pattern, mask, output, flags=re.MULTILINE)
    # Rows come in the order of their generated names.
    runs = groupby(output.splitlines(), key=lambda line: "-*" in line)
    return "".join(f"{line}\n" for generated, run in runs for line in (sorted(run) if generated else run))
