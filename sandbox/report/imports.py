"""An import's report for people."""

from sandbox.advice.imports import ImportReport, Remark
from sandbox.report.screen import Mark, Screen

_MOST_REMARKS = 15


def show_import(screen: Screen, report: ImportReport) -> None:
    screen.heading("Imported")
    screen.line(
        ", ".join(f"{count:,} {kind}" for kind, count in report.loaded.items()) or "Nothing", indent=2
    )
    sections: tuple[tuple[str, tuple[Remark, ...], Mark], ...] = (
        ("Inferred", report.inferred, "note"),
        ("Left out", report.left_out, "note"),
        ("Could change the answer", report.caveats, "note"),
        ("Evicted earlier", report.evictions, "note"),
        ("Where the simulation disagrees with the real cluster", report.disagreements, "bad"),
    )
    for title, remarks, mark in sections:
        if remarks:
            screen.heading(title)
        for remark in remarks[:_MOST_REMARKS]:
            screen.line(_spelled(remark), mark, indent=2)
        screen.more(len(remarks) - _MOST_REMARKS)


def _spelled(remark: Remark) -> str:
    if not remark.examples:
        return remark.text
    shown = remark.examples[:2]
    others = f" and {remark.count - len(shown):,} more" if remark.count > len(shown) else ""
    return f"{', '.join(shown)}{others}: {remark.text}"
