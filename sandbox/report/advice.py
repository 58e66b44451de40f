"""Advice and answers for people: the cause first, then its evidence, then the fixes."""

import json
from collections.abc import Sequence

import msgspec

from sandbox.advice.imports import ImportReport
from sandbox.advice.types import Advice, Answer, Fix, Problem, Subject, Table
from sandbox.engine.events.wording import plural
from sandbox.report.imports import show_import
from sandbox.report.screen import Mark, Screen

_DIFF_STYLES = {"+++": "dim", "---": "dim", "@@": "cyan", "+": "green", "-": "red"}
_VERDICT_MARKS: dict[bool | None, Mark] = {True: "good", False: "bad", None: "note"}


def to_json(found: Advice | Answer, notices: Sequence[str], imports: Sequence[ImportReport]) -> str:
    """ASCII, and so safe on any terminal."""
    return json.dumps(
        msgspec.to_builtins(found) | {"notices": notices, "imports": msgspec.to_builtins(imports)}, indent=2
    )


def show_advice(
    advice: Advice, notices: Sequence[str], imports: Sequence[ImportReport], about: Subject | None
) -> None:
    screen = _screen_after(notices, imports)
    for problem in advice.problems:
        _problem(screen, problem, "bad")
    if advice.forecasts:
        screen.line("Before it happens", style="bold underline")
        screen.gap()
    for forecast in advice.forecasts:
        if about:
            _problem(screen, forecast, "note")
        else:
            _in_brief(screen, forecast)
    screen.line(_tally(advice, about), "bad" if advice.problems else "good", "bold")
    if any(each.disagreements for each in imports):
        screen.line(
            "That is in the simulation, which disagrees with the real cluster as listed above.", "note"
        )


def show_fixes(screen: Screen, advice: Advice) -> None:
    """The cause and the first fix of each problem."""
    for problem in advice.problems:
        screen.gap()
        screen.line(_named(problem.object), "bad", "bold")
        screen.line(problem.summary, indent=2)
        for fix in problem.fixes[:1]:
            _fix(screen, "Fix", fix)
        for fix in problem.fixes[1:]:
            screen.line(f"Or: {fix.title}", style="green", indent=2)
        if problem.no_fix:
            screen.line(problem.no_fix, style="yellow", indent=2)


def show_answer(answer: Answer, notices: Sequence[str], imports: Sequence[ImportReport]) -> None:
    screen = _screen_after(notices, imports)
    screen.line(answer.question, style="bold underline")
    screen.line(answer.verdict, _VERDICT_MARKS[answer.holds], "bold")
    for table in answer.evidence:
        _table(screen, table)
    if answer.yaml:
        screen.gap()
        screen.verbatim(answer.yaml)
    if answer.fix:
        _fix(screen, "Plan", answer.fix)


def _screen_after(notices: Sequence[str], imports: Sequence[ImportReport]) -> Screen:
    screen = Screen()
    for notice in notices:
        screen.line(notice, "note")
    for each in imports:
        show_import(screen, each)
    if notices or imports:
        screen.gap()
    return screen


def _problem(screen: Screen, problem: Problem, mark: Mark) -> None:
    screen.line(_named(problem.object), mark, "bold")
    screen.line(problem.summary, indent=2)
    if problem.message not in problem.summary:
        screen.line(f"Kubernetes says: {problem.message}", style="dim", indent=2)
    for table in problem.evidence:
        _table(screen, table)
    for number, fix in enumerate(problem.fixes, 1):
        _fix(screen, f"Fix {number}", fix)
    if problem.no_fix:
        screen.gap()
        screen.line(problem.no_fix, style="yellow", indent=2)
    screen.gap()


def _in_brief(screen: Screen, forecast: Problem) -> None:
    """So that what has yet to happen does not push what has off the screen."""
    subject = forecast.object
    screen.line(_named(subject), "note", "bold")
    screen.line(forecast.summary, indent=2)
    if forecast.fixes:
        screen.line(f"Fix: {forecast.fixes[0].title}", style="green", indent=2)
    scope = f" -n {subject.namespace}" if subject.namespace not in ("", "default") else ""
    screen.line(f"For more, add --about {subject.kind.lower()}/{subject.name}{scope}", style="dim", indent=2)
    screen.gap()


def _table(screen: Screen, table: Table) -> None:
    screen.gap()
    screen.line(table.title, style="bold", indent=2)
    if table.rows:
        screen.table([[screen.text(column, "dim") for column in table.columns], *table.rows])
    if table.note:
        screen.line(table.note, style="dim", indent=2)


def _fix(screen: Screen, lead: str, fix: Fix) -> None:
    screen.gap()
    stops = plural(fix.disrupted, "running pod") if fix.disrupted else "nothing"
    screen.line(f"{lead}: {fix.title} (stops {stops})", style="bold green", indent=2)
    if fix.proof:
        screen.line(fix.proof, indent=4)
    for effect in fix.side_effects:
        screen.line(effect, "note", indent=4)
    if fix.diff:
        screen.gap()
    for line in fix.diff.splitlines():
        style = next((style for start, style in _DIFF_STYLES.items() if line.startswith(start)), "dim")
        screen.verbatim(f"    {line}", style)
    if fix.commands:
        screen.gap()
    for command in fix.commands:
        screen.verbatim(command, "cyan")  # not indented, since that would break a here-document


def _named(subject: Subject) -> str:
    return f"{subject.kind} {'/'.join(filter(None, (subject.namespace, subject.name)))}"


def _tally(advice: Advice, about: Subject | None) -> str:
    ahead = f" {plural(len(advice.forecasts), 'warning')} of what lies ahead." if advice.forecasts else ""
    if not advice.problems:
        well = f"Nothing is wrong with {_named(about)}." if about else "Nothing is stuck."
        return well + ahead
    fixable = sum(bool(problem.fixes) for problem in advice.problems)
    tally = f"{plural(len(advice.problems), 'problem')}, {fixable} with a fix that was tried.{ahead}"
    return f"{tally} {advice.left_out:,} more left out: name one with --about." if advice.left_out else tally
