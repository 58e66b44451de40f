"""The puzzles on the start page. Each is a scenario file here, named ORDER-SLUG.yaml."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from sandbox.engine.records import Json
from sandbox.formats.scenarios import read_scenario


@dataclass(frozen=True)
class Lesson:
    text: str

    @cached_property
    def scenario(self) -> Json:
        return read_scenario(self.text)


@cache
def lessons() -> dict[str, Lesson]:
    """By slug, in teaching order."""
    files = sorted(Path(__file__).parent.glob("*.yaml"))
    return {file.stem.partition("-")[2]: Lesson(file.read_text(encoding="utf-8")) for file in files}
