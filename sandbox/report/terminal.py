"""An outcome for people: the steps, the cluster they left, and a verdict."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from sandbox.advice.trouble import Trouble
from sandbox.engine.objects.curves import value_at
from sandbox.engine.objects.durations import format_duration
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.formats.lessons import Chapter
from sandbox.picture.types import NodeRow, Picture
from sandbox.report.advice import show_fixes
from sandbox.report.imports import show_import
from sandbox.report.outcome import Outcome, StepOutcome
from sandbox.report.screen import Cell, Mark, Screen

_MOST_NODES = 12
_MOST_ROWS = 50
_GIB = 2**30


def show(outcome: Outcome, chapters: Sequence[Chapter], why: str) -> None:
    """`why` is the command that gives advice on the same input."""
    screen = Screen()
    if outcome.title:
        screen.line(outcome.title, style="bold underline")
    for notice in outcome.notices:
        screen.line(notice, "note")
    for each in outcome.imports:
        show_import(screen, each)
    _story(screen, outcome, chapters)
    _workloads(screen, outcome)
    _quotas(screen, outcome.picture)
    _nodes(screen, outcome.picture)
    _left_out(screen, outcome)
    _troubles(screen, "Already so in the export", outcome.inherited, "note")
    _troubles(screen, "Not running, and why", outcome.troubles, "note" if outcome.ok else "bad")
    if outcome.loops:
        screen.heading("Going on for ever")
    for loop in outcome.loops[:_MOST_ROWS]:
        screen.line(loop, "note", indent=2)
    if outcome.advice and outcome.advice.problems:
        screen.heading("What would fix it")
        show_fixes(screen, outcome.advice)
    screen.gap()
    screen.line(_verdict(outcome), "good" if outcome.ok else "bad", "bold")
    if outcome.troubles or outcome.inherited or outcome.advice:
        screen.verbatim(f"  For causes and fixes: {why}")


def _story(screen: Screen, outcome: Outcome, chapters: Sequence[Chapter]) -> None:
    expecting = any(step.verdict for step in outcome.steps)
    steps = iter(outcome.steps)
    for chapter in chapters:
        screen.heading(chapter.title)
        screen.line(chapter.text, indent=2)
        covered = list(islice(steps, chapter.steps))
        _steps(screen, covered, expecting)
        # The outcome tells the lesson as it was written, which an edit may have made untrue.
        if chapter.outcome and all(step.verdict.holds for step in covered if step.verdict):
            screen.line(chapter.outcome, indent=2)
    if rest := [step for step in steps if step.verdict or step.refusals or step.harmed]:
        screen.heading("What happened")
        _steps(screen, rest, expecting)


def _steps(screen: Screen, steps: Sequence[StepOutcome], expecting: bool) -> None:
    for step in steps:
        mishaps = Counter(f"Refused with {result.code}: {result.message}" for result in step.refusals)
        mishaps.update(item.sentence for item in step.harmed)
        for mishap, times in islice(mishaps.items(), _MOST_ROWS):
            screen.line(
                mishap + (f" ({times} times)" if times > 1 else ""), "note" if expecting else "bad", indent=2
            )
        screen.more(len(mishaps) - _MOST_ROWS)
        if step.verdict and step.verdict.holds:
            screen.line(step.verdict.wanted, "good", "dim", indent=2)
        elif step.verdict:
            screen.line(f"Step {step.number} wanted {step.verdict.wanted}", "bad", indent=2)
            screen.line(f"Seen: {step.verdict.seen}", indent=4)


def _workloads(screen: Screen, outcome: Outcome) -> None:
    """Over an export, only those that were applied."""
    picture, a_release = outcome.picture, outcome.imports and outcome.applied
    rows: list[Sequence[Cell]] = []
    for row in outcome.applied if a_release else picture.workloads:
        done = row.ready >= row.wanted and row.updated >= row.wanted
        state = f"{row.ready}/{row.wanted} ready" + (
            f", {row.updated} updated" if row.updated < row.ready else ""
        )
        rows.append((screen.mark("good" if done else "bad"), row.kind, f"{row.namespace}/{row.name}", state))
    placed = (pod for node in picture.nodes for pod in node.pods or ())
    for pod in (*placed, *picture.pending, *picture.ended):
        if not pod.workload and not a_release:
            mark = screen.mark("good" if pod.state in ("running", "succeeded") else "bad")
            state = f"{pod.state} on {pod.node}" if pod.node else pod.state
            rows.append((mark, "Pod", f"{pod.namespace}/{pod.name}", state))
    if rows:
        screen.heading("Workloads")
        screen.table(rows[:_MOST_ROWS])
        screen.more(
            len(rows[_MOST_ROWS:]) + (0 if a_release else picture.totals.workloads - len(picture.workloads))
        )


def _quotas(screen: Screen, picture: Picture) -> None:
    rows = [
        (f"{quota.namespace}/{quota.name}", item.resource, f"{item.used_text} of {item.hard_text}")
        for quota in picture.quotas
        for item in quota.items
    ]
    if rows:
        screen.heading("Quotas")
        screen.table(rows[:_MOST_ROWS])
        screen.more(len(rows) - _MOST_ROWS)


def _nodes(screen: Screen, picture: Picture) -> None:
    nodes = list(picture.nodes)
    if not nodes:
        return
    screen.heading("Memory" if picture.totals.nodes <= _MOST_NODES else "Memory, on the fullest nodes")
    if len(nodes) > _MOST_NODES:
        nodes = sorted(nodes, key=lambda node: -node.requested / max(node.allocatable, 1))[:_MOST_NODES]
    scale = max(node.allocatable for node in nodes)
    screen.table(row for node in nodes for row in _node_rows(screen, node, picture.now, scale))
    screen.more(picture.totals.nodes - len(nodes))
    if any(pod.assumed for node in nodes for pod in node.pods or ()):
        screen.line(
            "Pods whose usage is not given are taken to use what they request.", style="dim", indent=2
        )


def _node_rows(screen: Screen, node: NodeRow, now: int, scale: int) -> Iterator[Sequence[Cell]]:
    states = [*["NotReady"] * (not node.ready), *["cordoned"] * node.cordoned, *node.pressures]
    lanes = (
        (node.name, "requested", node.requested, "blue", _count(node.pod_count, "pod")),
        ("", "used", value_at(node.used, now), "cyan", screen.text(", ".join(states), "red")),
    )
    for name, lane, amount, style, remark in lanes:
        figures = f"{amount / _GIB:5.1f} of {node.allocatable / _GIB:.1f} GiB"
        yield name, lane, screen.bar(amount, node.allocatable, scale, style), figures, remark


def _left_out(screen: Screen, outcome: Outcome) -> None:
    warned: dict[str, list[str]] = {}
    for result in (result for step in outcome.steps for result in step.results):
        for warning in result.warnings:
            warned.setdefault(warning, []).append(f"{result.kind} {result.name}")
    if warned:
        screen.heading("Notes")
    for warning, objects in islice(warned.items(), _MOST_ROWS):
        others = f" and {len(objects) - 1} more" if objects[1:] else ""
        screen.line(f"{objects[0]}{others}: {warning}", "note", indent=2)
    screen.more(len(warned) - _MOST_ROWS)


def _troubles(screen: Screen, title: str, troubles: Sequence[Trouble], mark: Mark) -> None:
    if troubles:
        screen.heading(title)
    for trouble in troubles[:_MOST_ROWS]:
        subject = f"{trouble.kind} {trouble.namespace}/{trouble.name}"
        screen.line(subject, mark, indent=2)
        screen.line(trouble.sentence, indent=4)
        if trouble.message not in trouble.sentence:
            screen.line(trouble.message, style="dim", indent=4)
    screen.more(len(troubles) - _MOST_ROWS)


def _verdict(outcome: Outcome) -> str:
    totals = outcome.picture.totals
    state = (
        f"After {format_duration(outcome.picture.now)}, {totals.running} of {_count(totals.pods, 'pod')} "
        f"running on {_count(totals.nodes, 'node')}."
    )
    others = outcome.picture.others
    if idle := sum(not kept.simulated and kept.kind in WORKLOADS for kept in others):
        state += f" {_count(idle, 'workload')} not simulated."
    if verdicts := [step.verdict.holds for step in outcome.steps if step.verdict]:
        return f"{sum(verdicts)} of {_count(len(verdicts), 'expectation')} met. {state}"
    counts = {
        "refused": sum(len(step.refusals) for step in outcome.steps),
        "harmed": len({(item.namespace, item.name) for step in outcome.steps for item in step.harmed}),
        "in trouble": len(outcome.troubles),
    }
    problems = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    fine = "Nothing refused, stuck or harmed"
    if outcome.imports and any(step.results for step in outcome.steps):
        return f"{f'It does not roll out cleanly: {problems}' if problems else 'It rolls out'}. {state}"
    if outcome.inherited:
        fine = f"{len(outcome.inherited):,} already in trouble, and nothing new"
    return f"{problems or fine}. {state}"


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
