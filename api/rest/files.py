"""The calls that take files in and give them out."""

from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from typing import Annotated, Literal

from django.http import HttpResponse
from msgspec import Meta
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api import shapes
from api.rest.access import SandboxView
from api.rest.retries import idempotent
from api.rest.schema import described
from api.rest.wire import read_query
from sandbox import loading
from sandbox.advice.imports import ImportReport
from sandbox.engine.actions import Result
from sandbox.engine.records import Json
from sandbox.formats import bundles, nodes
from sandbox.formats.errors import InputError
from sandbox.formats.fields import Form
from sandbox.formats.files import read_file
from sandbox.formats.limits import MAX_REQUEST_BYTES, AliasAllowance
from sandbox.formats.planning import Assumptions
from sandbox.formats.schema import scenario_schema
from sandbox.formats.sources import Source
from sandbox.history import exports
from sandbox.models import Node

_UNPACKED = 4 * MAX_REQUEST_BYTES
_PASTED = "text"
_FILES = {"type": "object", "additionalProperties": {"type": "string", "format": "binary"}}


class FileOptions(Form, kw_only=True):
    namespace: Annotated[shapes.Line, Meta(description="For objects that name none.")] = ""
    create_namespaces: bool = False
    default_nodes: Annotated[bool, Meta(description="Add three nodes if there would be none.")] = False


class Loaded(shapes.Answer):
    """`results` are those of the manifests. `imports` reports on the exports and the usage."""

    results: list[Result]
    imports: list[ImportReport]
    notices: list[str]
    missing_namespaces: list[str]


class ExportQuery(Form, kw_only=True):
    of: Literal["scenario", "manifests"] = "scenario"


class NodeQuery(Form, kw_only=True):
    spec: Annotated[shapes.Line, Meta(description="Such as 3x4cpu,16Gi or 2xm5.large.")] = ""


class Preset(shapes.Answer):
    name: str
    provider: str
    millicores: int
    memory: int


class NewNodes(shapes.Answer):
    results: list[Json]
    presets: list[Preset]
    notices: list[str]


class Files(SandboxView):
    parser_classes = (MultiPartParser,)

    @described("loadFiles", Loaded, body=_FILES, media_type="multipart/form-data", query=FileOptions)
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        """Load manifests, exports, archives and usage. A part named with a slash is a file in a folder."""
        options = read_query(request, FileOptions)
        assumptions = Assumptions(
            options.namespace or None, (), options.default_nodes, options.create_namespaces
        )
        plan, results, reports = loading.load(id, _sources(request), assumptions)
        return Response(Loaded(results, reports, plan.notices, plan.missing_namespaces))


def _sources(request: Request) -> list[Source]:
    uploads = [(part, upload) for part, uploads in request.FILES.lists() for upload in uploads]
    if not uploads:
        raise InputError("send at least one file, as with `curl -F file=@app.yaml`")
    allowance, sources, in_folders = AliasAllowance(), [], []
    for part, upload in uploads:
        if "/" in part:
            in_folders.append(bundles.Entry(part, PurePosixPath(part), partial(BytesIO, upload.read())))
        else:
            name = "" if part == _PASTED else str(upload.name)
            sources += read_file(name, upload.read(), allowance, _UNPACKED // len(uploads))
    return sources + bundles.read_entries(iter(sorted(in_folders, key=lambda each: each.name)), allowance)


class Export(SandboxView):
    @described(
        "export", {"description": "YAML documents."}, query=ExportQuery, answer_type="application/yaml"
    )
    def get(self, request: Request, id: str) -> HttpResponse:
        """YAML: a scenario that replays to the present, or the present objects as manifests."""
        wanted = read_query(request, ExportQuery).of
        text = (exports.scenario_text if wanted == "scenario" else exports.manifests_text)(self.sandbox)
        download = {"Content-Disposition": f'attachment; filename="{wanted}-{self.sandbox.id}.yaml"'}
        return HttpResponse(text, content_type="application/yaml; charset=utf-8", headers=download)


class Nodes(SandboxView):
    @described("draftNodes", NewNodes, query=NodeQuery)
    def get(self, request: Request, id: str) -> Response:
        """Manifests for new nodes, with names that are free, and the presets. Nothing is applied."""
        spec = read_query(request, NodeQuery).spec
        taken = Node.objects.filter(sandbox=self.sandbox).values_list("name", flat=True)
        drafted = nodes.read_nodes([spec] if spec else [], taken)
        presets = [
            Preset(each.name, each.provider, each.millicores, each.memory) for each in nodes.PRESETS.values()
        ]
        return Response(NewNodes(drafted, presets, [nodes.NOMINAL] * any(map(nodes.is_hosted, drafted))))


class ScenarioSchema(APIView):
    @described("getScenarioSchema", {"type": "object", "additionalProperties": True})
    def get(self, request: Request) -> Response:
        """The JSON Schema of scenario files."""
        return Response(scenario_schema())
