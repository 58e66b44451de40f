"""What makes a scenario a lesson: chapters with predictions, and a challenge."""

from typing import Annotated, Any

from msgspec import Meta

from sandbox.formats.errors import InputError, within
from sandbox.formats.fields import Form, Name, read_form


class Prediction(Form, kw_only=True):
    question: Name
    choices: Annotated[tuple[Name, ...], Meta(min_length=2, max_length=6)]
    answer: Annotated[int, Meta(ge=1)]  # the right choice, counted from 1


class Chapter(Form, kw_only=True):
    title: Name
    text: str
    steps: Annotated[int, Meta(ge=1)]  # how many of the next steps it covers
    speed: Annotated[float, Meta(gt=0, le=3600)] | None = None
    select: Name | None = None
    outcome: str = ""
    predict: Prediction | None = None


class WrittenGoal(Form, kw_only=True):
    text: Name
    expect: Any  # one expectation, or a list of which all must hold


class WrittenChallenge(Form, kw_only=True):
    text: Name
    steps: tuple[Any, ...] = ()  # that set it up
    trial: tuple[Any, ...] = ()  # played on a copy before the goals are judged
    goals: Annotated[tuple[Any, ...], Meta(min_length=1)]
    hints: tuple[Name, ...] = ()
    solution: tuple[Any, ...] = ()


def read_chapter(value: Any) -> Chapter:
    if isinstance(value, dict) and value.get("predict") is not None:
        with within("predict"):
            prediction = read_form(value["predict"], Prediction)
            if prediction.answer > len(prediction.choices):
                raise InputError(f"must be from 1 to {len(prediction.choices)}", field="answer")
    return read_form(value, Chapter)
