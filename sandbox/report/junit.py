"""An outcome as JUnit XML, which CI systems show as tests."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sandbox.report.outcome import Outcome
from sandbox.report.screen import printable


class _Case(NamedTuple):
    group: str
    name: str
    verdict: str = ""  # failure or skipped; empty if it passed
    message: str = ""
    details: tuple[str, ...] = ()


def to_junit(outcome: Outcome) -> str:
    cases = list(_expectations(outcome)) or list(_objects(outcome)) or [_Case("input", "loads")]
    verdicts = [case.verdict for case in cases]
    counts = {
        "tests": len(cases),
        "failures": verdicts.count("failure"),
        "skipped": verdicts.count("skipped"),
    }
    root = Element("testsuites")
    suite = SubElement(
        root, "testsuite", {k: str(n) for k, n in counts.items()}, name=_safe(outcome.title or "kubesandbox")
    )
    for case in cases:
        element = SubElement(suite, "testcase", classname=_safe(case.group), name=_safe(case.name))
        if case.verdict:
            SubElement(element, case.verdict, message=_safe(case.message)).text = "\n".join(
                map(_safe, case.details)
            )
    remarks = [
        r.text for each in outcome.imports for r in (*each.left_out, *each.caveats, *each.disagreements)
    ]
    SubElement(suite, "system-out").text = "\n".join(map(_safe, (*outcome.notices, *remarks)))
    indent(root)
    return str(tostring(root, encoding="us-ascii", xml_declaration=True), "ascii")


def _safe(text: str) -> str:
    """XML has no way to write control characters, or these two."""
    return printable(text).replace("\ufffe", "").replace("\uffff", "")


def _expectations(outcome: Outcome) -> Iterator[_Case]:
    for step in outcome.steps:
        if verdict := step.verdict:
            yield _Case(
                "expect",
                f"step {step.number}: {verdict.wanted}",
                "" if verdict.holds else "failure",
                f"Seen: {verdict.seen}",
            )


def _objects(outcome: Outcome) -> Iterator[_Case]:
    problems = outcome.advice.problems if outcome.advice else ()
    fixes = {
        (each.object.kind, each.object.namespace, each.object.name): (
            each.summary,
            *(f"Fix: {fix.title}" for fix in each.fixes),
        )
        for each in problems
    }
    troubles = {(each.kind, each.namespace, each.name): each for each in outcome.troubles}

    def case(kind: str, namespace: str, name: str, message: str = "", verdict: str = "failure") -> _Case:
        details = fixes.get((kind, namespace, name), ())
        return _Case(namespace or "cluster", f"{kind} {name}", verdict if message else "", message, details)

    for step in outcome.steps:
        for result in step.results:
            if result.code >= 400 or (result.kind, result.namespace, result.name) not in troubles:
                yield case(result.kind, result.namespace, result.name, result.message * (result.code >= 400))
        victims = {(item.namespace, item.name): item for item in step.harmed}
        yield from (case("Victim", *victim, item.sentence) for victim, item in victims.items())
    yield from (case(*subject, each.sentence) for subject, each in troubles.items())
    yield from (
        case(*each[:3], f"Already so in the export: {each.sentence}", "skipped") for each in outcome.inherited
    )
