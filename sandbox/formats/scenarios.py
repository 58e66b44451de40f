"""Scenario files: actions, runs and expectations in order, and a lesson's text around them."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from sandbox.engine.actions import Action
from sandbox.engine.records import Json
from sandbox.formats.actions import VERBS, RunRequest, read_action, read_run, verb_and_argument
from sandbox.formats.documents import Document, read_documents
from sandbox.formats.errors import InputError, within
from sandbox.formats.expectations import Expectation, read_expectation
from sandbox.formats.fields import Form, Name, read_form
from sandbox.formats.limits import AliasAllowance

__all__ = ["Chapter", "Scenario", "Step", "is_scenario", "read_expectation", "read_scenario", "scenario_of"]

API_VERSION = "kubesandbox/v1"

Step = Action | RunRequest | Expectation


class Chapter(Form, kw_only=True):
    title: Name
    text: str
    steps: Annotated[int, msgspec.Meta(ge=1)]  # how many of the next steps it covers
    speed: Annotated[float, msgspec.Meta(gt=0, le=3600)] | None = None
    select: Name | None = None
    outcome: str = ""


class ScenarioFile(Form, kw_only=True):
    api_version: str
    kind: str
    title: str = ""
    summary: str = ""
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**53 - 1)] = 0
    chapters: tuple[Any, ...] = ()
    steps: Annotated[list[Any], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Scenario:
    steps: tuple[Step, ...]
    title: str = ""
    seed: int = 0
    chapters: tuple[Chapter, ...] = ()

    @property
    def owns_time(self) -> bool:
        """If not, the cluster settles after each action."""
        return any(isinstance(step, RunRequest) for step in self.steps)


def read_scenario(text: str) -> Json:
    """The scenario as JSON, once every step has been checked."""
    documents = read_documents(text)
    scenario_of(documents)
    checked: Json = documents[0].value
    return checked


def is_scenario(document: Document) -> bool:
    """Whether it is meant as one. Other tools have a custom resource called Scenario too."""
    value = document.value
    return isinstance(value, dict) and (
        (str(value.get("apiVersion")).startswith("kubesandbox/") and value.get("kind") != "Settings")
        or (value.get("kind") == "Scenario" and "steps" in value)
    )


def scenario_of(documents: list[Document]) -> Scenario:
    if not documents:
        raise InputError("the file is empty")
    for extra in documents[1:]:
        with extra.locating():
            raise InputError("a scenario is one document; put manifests in an `apply` step")
    with documents[0].locating():
        return _scenario(documents[0].value)


def _scenario(value: Any) -> Scenario:
    for field, wanted in ("apiVersion", API_VERSION), ("kind", "Scenario"):
        if not isinstance(value, dict) or value.get(field) != wanted:
            raise InputError(f"a scenario has `{field}: {wanted}`", field=field)
    file, allowance = read_form(value, ScenarioFile), AliasAllowance()
    steps, chapters = [], []
    for index, step in enumerate(file.steps):
        with within("steps", index):
            steps.append(_step(step, allowance))
    for index, chapter in enumerate(file.chapters):
        with within("chapters", index):
            chapters.append(read_form(chapter, Chapter))
    if chapters and (covered := sum(chapter.steps for chapter in chapters)) != len(steps):
        raise InputError(
            f"the chapters cover {covered} steps, but there are {len(steps)}; "
            "correct `steps` in the chapter that changed",
            field="chapters",
        )
    return Scenario(tuple(steps), file.title, file.seed, tuple(chapters))


def _step(value: Any, allowance: AliasAllowance) -> Step:
    verb, argument = verb_and_argument(value, (*VERBS, "run", "expect"))
    if verb in ("run", "expect"):
        with within(verb):
            return read_run(argument) if verb == "run" else read_expectation(argument)
    try:
        return read_action(value, allowance)
    except InputError as error:
        if error.line is None:
            raise
        raise InputError(f"in its text, {error}", field=verb) from None
