"""What the page's panels, forms, editor and timeline ask for. None of it changes a sandbox."""

from functools import partial
from typing import Annotated

from msgspec import Meta
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import shapes
from api.rest.access import SandboxView
from api.rest.schema import described
from api.rest.wire import SmallJsonParser, read_query
from sandbox.advice.attempts import subject_named
from sandbox.advice.checking import Fault, faults_in
from sandbox.advice.commands import kubectl
from sandbox.advice.types import Subject
from sandbox.engine.errors import ApiError
from sandbox.engine.objects.kinds import FIELDS, KINDS
from sandbox.engine.records import Json
from sandbox.formats.errors import InputError
from sandbox.formats.fields import Form, read_form
from sandbox.formats.limits import plain_copy
from sandbox.formats.yaml_out import to_yaml
from sandbox.history import past, timeline
from sandbox.history.timeline import Tick
from sandbox.picture import stories
from sandbox.picture.stories import Sample, Story
from sandbox.store import journal, line
from sandbox.store.turns import reading


class Timeline(shapes.Answer):
    earliest: int
    ticks: list[Tick]


class Upcoming(shapes.Answer):
    at: int | None


class Samples(shapes.Answer):
    results: list[Sample]


class ToSpell(Form, kw_only=True):
    actions: Annotated[list[Json], Meta(max_length=100)]


class Spelled(shapes.Answer):
    """`yaml` holds the objects and patches, and for other actions their step in a scenario."""

    yaml: str
    commands: list[str]


class Unapplied(Form, kw_only=True):
    text: Annotated[str, Meta(max_length=500_000)]


class Faults(shapes.Answer):
    results: list[Fault]


class Vocabulary(shapes.Answer):
    """`kinds` gives each kind's apiVersion and type, and `types` each type's fields and theirs."""

    kinds: dict[str, tuple[str, str]]
    types: dict[str, dict[str, str]]


def _subject(request: Request) -> Subject:
    query = read_query(request, shapes.OneObject)
    return subject_named(query.kind, query.namespace, query.name)


class Ticks(SandboxView):
    @described("getTimeline", Timeline)
    def get(self, request: Request, id: str) -> Response:
        """What the user did and what went wrong, at most a few hundred marks."""
        return Response(Timeline(*timeline.start_and_ticks(self.sandbox)))


class NextEvent(SandboxView):
    @described("getNextEvent", Upcoming)
    def get(self, request: Request, id: str) -> Response:
        """When the next event comes if nobody acts, or null if the next day has none."""
        return Response(Upcoming(timeline.next_event_at(self.sandbox)))


class Stories(SandboxView):
    @described("getStory", Story, query=shapes.OneObject)
    def get(self, request: Request, id: str) -> Response:
        """How a node, a workload or a namespace stands, with its pods."""
        subject = _subject(request)
        with reading(id) as (_, sim):
            return Response(stories.story(sim.cluster, subject))


class StoryEvents(SandboxView):
    @described("getStoryEvents", shapes.Feed, query=shapes.OneObject)
    def get(self, request: Request, id: str) -> Response:
        """The latest events of an object and of the pods that it stands for."""
        subject = _subject(request)
        items = journal.latest_feed(line.of(self.sandbox), 100, wanted=partial(stories.is_about, subject))
        return Response(shapes.Feed(items))


class Usage(SandboxView):
    @described("getUsage", Samples, query=shapes.OneObject)
    def get(self, request: Request, id: str) -> Response:
        """The memory of a pod, a node, a workload or a namespace over the sandbox's history."""
        return Response(Samples(timeline.usage_over_time(self.sandbox, _subject(request))))


class Spelling(SandboxView):
    parser_classes = (SmallJsonParser,)
    permission_classes = ()

    @described("spell", Spelled, body=ToSpell)
    def post(self, request: Request, id: str) -> Response:
        """The YAML and the kubectl commands that actions stand for."""
        actions = read_form(plain_copy(request.data), ToSpell).actions
        with reading(id) as (_, sim):
            try:
                commands = [command for action in actions for command in kubectl(sim, action)]
            except ApiError as error:
                raise InputError(str(error), field="actions") from None
        return Response(
            Spelled("---\n".join(to_yaml(part) for each in actions for part in _written(each)), commands)
        )


def _written(action: Json) -> list[object]:
    match action:
        case {"apply": list(objects)}:
            return objects
        case {"patch": {"patch": patch}}:
            return [patch]
    return [action]


class Checking(SandboxView):
    permission_classes = ()

    @described("check", Faults, body=Unapplied)
    def post(self, request: Request, id: str) -> Response:
        """What the API server would find wrong with manifests, by line. Nothing is applied."""
        text = read_form(request.data, Unapplied).text
        return Response(Faults(faults_in(past.present(id)[1], text)))


class Fields(APIView):
    @described("getVocabulary", Vocabulary)
    def get(self, request: Request) -> Response:
        """The built-in kinds and their fields, for completion."""
        kinds = {name: (kind.api_version, kind.schema(kind.api_version)) for name, kind in KINDS.items()}
        return Response(Vocabulary(kinds, FIELDS))


class AsYaml(APIView):
    parser_classes = (SmallJsonParser,)

    @described("toYaml", shapes.Text, body={"type": "object", "additionalProperties": True})
    def post(self, request: Request) -> Response:
        """The body as YAML, such as a scenario for a file."""
        return Response(shapes.Text(text=to_yaml(plain_copy(request.data))))
