"""A sandbox as a whole, and the calls that only read one."""

from django.conf import settings
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api import shapes
from api.rest.access import SandboxView
from api.rest.schema import described
from api.rest.wire import read_query
from sandbox import deleting
from sandbox.engine.events import Event
from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.objects.selectors import Selector
from sandbox.formats.errors import within
from sandbox.formats.expectations import Verdict, read_expectation
from sandbox.formats.fields import parsed, read_form
from sandbox.formats.yaml_out import to_yaml
from sandbox.history import past
from sandbox.picture import draw, explain
from sandbox.picture.types import Explanation, Picture
from sandbox.store import journal, line, objects
from sandbox.store.turns import reading


class Info(SandboxView):
    @described("getSandbox", shapes.SandboxInfo)
    def get(self, request: Request, id: str) -> Response:
        """The sandbox's title, revision, clock and playback."""
        sandbox = self.sandbox
        info = shapes.SandboxInfo(
            id=sandbox.id,
            title=sandbox.title,
            lesson=sandbox.lesson,
            seed=sandbox.seed,
            revision=sandbox.revision,
            now=sandbox.clock,
            can_edit=self.token.can_edit,
            playback=shapes.Playback.of(sandbox),
            room=settings.ROOM_ADDRESS,
            kinds_with_pods=("Node", "Namespace", *WORKLOADS),
        )
        return Response(info)

    @described("deleteSandbox", None, statuses=(204,))
    def delete(self, request: Request, id: str) -> Response:
        """Delete the sandbox for good, with its history and its tokens. Its forks stay."""
        deleting.delete(id)
        return Response(status=204)


class Objects(SandboxView):
    @described("listObjects", shapes.ObjectPage, query=shapes.ObjectQuery)
    def get(self, request: Request, id: str) -> Response:
        """Objects as the Kubernetes API would return them. `kind=Event` covers the last simulated hour."""
        query = read_query(request, shapes.ObjectQuery)
        selector = parsed("selector", Selector.parse, query.selector) if query.selector else None
        wanted = objects.Wanted(query.kind, query.namespace, query.name, selector, query.after)
        found, last = objects.page(self.sandbox, wanted, query.limit)
        more = replace_query_param(request.build_absolute_uri(), "after", last) if last else None
        return Response(shapes.ObjectPage(found, more))


class Yaml(SandboxView):
    @described("getYaml", shapes.Text, query=shapes.OneObject)
    def get(self, request: Request, id: str) -> Response:
        """One object as YAML."""
        query = read_query(request, shapes.OneObject)
        found, _ = objects.page(self.sandbox, objects.Wanted(query.kind, query.namespace, query.name), 1)
        if not found or not query.name:
            raise NotFound(f'There is no {query.kind} "{query.name}".')
        return Response(shapes.Text(text=to_yaml(found[0])))


class Drawing(SandboxView):
    @described("getPicture", Picture, query=shapes.PictureQuery)
    def get(self, request: Request, id: str) -> Response:
        """What the page draws, now or at an earlier revision or simulated time."""
        query = read_query(request, shapes.PictureQuery)
        open_nodes = set(query.open.split(","))
        if query.revision is None and query.now is None:
            with reading(id) as (_, sim):
                return Response(draw(sim, open_nodes, query.resource))
        point = past.locate(self.sandbox, query.revision, query.now)
        return Response(draw(past.load(self.sandbox, point), open_nodes, query.resource))


class Events(SandboxView):
    @described("getFeed", shapes.Feed, query=shapes.FeedQuery)
    def get(self, request: Request, id: str) -> Response:
        """The latest events, oldest first, each with a plain sentence."""
        query = read_query(request, shapes.FeedQuery)

        def wanted(event: Event) -> bool:
            return query.namespace in ("", event.namespace) and query.name in ("", event.name)

        items = journal.latest_feed(line.of(self.sandbox), query.limit, wanted=wanted, mentioning=query.name)
        return Response(shapes.Feed(items))


class Explain(SandboxView):
    @described("explainPod", Explanation, query=shapes.Explaining, statuses=(200, 204))
    def get(self, request: Request, id: str, namespace: str, name: str) -> Response:
        """Why a pod is where it is, with the scheduler's last decision on it."""
        with reading(id) as (_, sim):
            explanation = explain(sim, namespace, name)
        if explanation is None and read_query(request, shapes.Explaining).optional:
            return Response(status=204)
        if explanation is None:
            raise NotFound(f'There is no pod "{name}" in namespace "{namespace}".')
        return Response(explanation)


class Expect(SandboxView):
    permission_classes = ()  # a POST only because it has a body

    @described("expect", Verdict, body=shapes.Claim, example={"expect": {"selector": "app=web", "count": 3}})
    def post(self, request: Request, id: str) -> Response:
        """Judge a scenario's `expect` step against the present."""
        claim = read_form(request.data, shapes.Claim)
        with within("expect"):
            expectation = read_expectation(claim.expect)
        with reading(id) as (_, sim):
            return Response(expectation.judge(sim, claim.results))
