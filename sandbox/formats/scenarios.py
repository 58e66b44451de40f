"""Scenario files: actions, runs and expectations in order, and a lesson's text around them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from sandbox.engine.actions import Action
from sandbox.engine.records import Json
from sandbox.formats.actions import VERBS, RunRequest, read_action, read_run, verb_and_argument
from sandbox.formats.documents import Document, read_documents
from sandbox.formats.errors import InputError, within
from sandbox.formats.expectations import Expectation, read_expectation
from sandbox.formats.fields import Form, read_form
from sandbox.formats.lessons import Chapter, WrittenChallenge, WrittenGoal, read_chapter
from sandbox.formats.limits import AliasAllowance

API_VERSION = "kubesandbox/v1"

Step = Action | RunRequest | Expectation


class ScenarioFile(Form, kw_only=True):
    api_version: str
    kind: str
    title: str = ""
    summary: str = ""
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**53 - 1)] = 0
    chapters: tuple[Any, ...] = ()
    challenge: Any = None
    steps: Annotated[list[Any], msgspec.Meta(min_length=1)]


@dataclass(frozen=True)
class Goal:
    text: str
    expectations: tuple[Expectation, ...]


@dataclass(frozen=True)
class Challenge:
    text: str
    steps: tuple[Step, ...]
    trial: tuple[Step, ...]
    goals: tuple[Goal, ...]
    solution: tuple[Step, ...]


@dataclass(frozen=True)
class Scenario:
    steps: tuple[Step, ...]
    title: str = ""
    seed: int = 0
    chapters: tuple[Chapter, ...] = ()
    challenge: Challenge | None = None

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
    steps = _each("steps", file.steps, lambda step: _step(step, allowance))
    chapters = _each("chapters", file.chapters, read_chapter)
    if chapters and (covered := sum(chapter.steps for chapter in chapters)) != len(steps):
        raise InputError(
            f"the chapters cover {covered} steps, but there are {len(steps)}; "
            "correct `steps` in the chapter that changed",
            field="chapters",
        )
    with within("challenge"):
        challenge = None if file.challenge is None else read_challenge(file.challenge, allowance)
    return Scenario(steps, file.title, file.seed, chapters, challenge)


def read_challenge(value: Any, allowance: AliasAllowance) -> Challenge:
    written = read_form(value, WrittenChallenge)
    steps, trial, solution = (
        _each(field, getattr(written, field), lambda step: _step(step, allowance))
        for field in ("steps", "trial", "solution")
    )
    return Challenge(written.text, steps, trial, _each("goals", written.goals, _goal), solution)


def _goal(value: Any) -> Goal:
    goal = read_form(value, WrittenGoal)
    if isinstance(goal.expect, list) and goal.expect:
        return Goal(goal.text, _each("expect", goal.expect, read_expectation))
    with within("expect"):
        return Goal(goal.text, (read_expectation(goal.expect),))


def _each[T](field: str, values: Iterable[Any], read: Callable[[Any], T]) -> tuple[T, ...]:
    found = []
    for index, value in enumerate(values):
        with within(field, index):
            found.append(read(value))
    return tuple(found)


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
