"""Asking for advice, or a what-if. Either only reads the sandbox, so a view token may."""

from typing import Any

import msgspec
from msgspec import UNSET, UnsetType
from rest_framework.exceptions import NotFound, PermissionDenied, Throttled
from rest_framework.request import Request
from rest_framework.response import Response

from api import shapes
from api.rest.access import SandboxView
from api.rest.schema import described, one_of
from api.rest.wire import read_nested
from sandbox import inquiries
from sandbox.advice import reading
from sandbox.advice.questions import Question
from sandbox.advice.types import Advice, Answer, Problem, Subject
from sandbox.formats.errors import InputError, within
from sandbox.formats.fields import Form, read_form
from sandbox.models import Inquiry
from sandbox.waiting import wait_for


class Waiting(Form, kw_only=True):
    wait: bool = False


class About(Form, kw_only=True):
    kind: shapes.Line = "Pod"
    namespace: shapes.Line = "default"
    name: shapes.Line

    def subject(self) -> Subject:
        with within("about"):
            return reading.subject(self.kind, self.namespace, self.name)


class AdviceRequest(Waiting, kw_only=True):
    about: About | None = None


class Progress(shapes.Answer):
    done: int
    total: int
    doing: str


class InquiryInfo(shapes.Answer):
    """Once finished, advice has `problems`, `forecasts` and `leftOut`, and a question has `answer`."""

    id: int
    state: shapes.WorkState
    revision: int | None
    progress: Progress
    error: str
    problems: tuple[Problem, ...] | UnsetType = UNSET
    forecasts: tuple[Problem, ...] | UnsetType = UNSET
    left_out: int | UnsetType = UNSET
    answer: Answer | UnsetType = UNSET

    @classmethod
    def of(cls, inquiry: Inquiry) -> InquiryInfo:
        state: Any = str(inquiry.state)
        progress = Progress(inquiry.done, inquiry.total, inquiry.doing)
        info = cls(inquiry.id, state, inquiry.revision, progress, inquiry.error)
        found = inquiries.answer_of(inquiry)
        if isinstance(found, Advice):
            info.problems, info.forecasts, info.left_out = found.problems, found.forecasts, found.left_out
        elif found:
            info.answer = found
        return info


_ASKED = [
    msgspec.defstruct(
        f"Ask{form.__name__}",
        [("wait", bool, False)],
        bases=(form,),
        namespace={"__doc__": form.__doc__},
        tag=name,
    )
    for name, form in reading.QUESTIONS.items()
]


class _Inquiring(SandboxView):
    permission_classes = ()

    def inquire(self, wanted: inquiries.AdviceWanted | Question, wait: bool) -> Response:
        try:
            inquiry = inquiries.start(self.sandbox, wanted, by_editor=self.token.can_edit)
        except inquiries.TooMany as error:
            raise Throttled(detail=str(error)) from None
        if wait:
            inquiry = wait_for(inquiry)
        return Response(
            InquiryInfo.of(inquiry),
            status=202 if inquiry.state in Inquiry.UNENDED else 200,
            headers={"Location": self.request.build_absolute_uri(f"../inquiries/{inquiry.id}/")},
        )


class Advise(_Inquiring):
    @described("advise", InquiryInfo, body=AdviceRequest, example={"wait": True}, statuses=(200, 202))
    def post(self, request: Request, id: str) -> Response:
        """Why things are stuck, with fixes that were tried on a fork. 202 at once, or with `wait` 200."""
        form = read_nested(request.data, AdviceRequest, about=About)
        wanted = inquiries.AdviceWanted(form.about.subject() if form.about else None)
        return self.inquire(wanted, form.wait)


class Ask(_Inquiring):
    @described(
        "ask",
        InquiryInfo,
        body=one_of(_ASKED),
        example={"question": "node-loss", "wait": True},
        statuses=(200, 202),
    )
    def post(self, request: Request, id: str) -> Response:
        """A what-if, answered by simulation. 202 at once, or with `wait` 200."""
        if not isinstance(request.data, dict):
            raise InputError("expected a mapping")
        fields = dict(request.data)
        waiting = read_form({"wait": fields.pop("wait", False)}, Waiting)
        return self.inquire(reading.read_question(fields), waiting.wait)


class OneInquiry(SandboxView):
    permission_classes = ()

    @described("getInquiry", InquiryInfo)
    def get(self, request: Request, id: str, inquiry_id: int) -> Response:
        """Follow an inquiry."""
        return Response(InquiryInfo.of(self._inquiry(inquiry_id)))

    @described("cancelInquiry", InquiryInfo)
    def delete(self, request: Request, id: str, inquiry_id: int) -> Response:
        """Cancel an inquiry. A view token can cancel only those that were made with one."""
        inquiry = self._inquiry(inquiry_id)
        if inquiry.by_editor and not self.token.can_edit:
            raise PermissionDenied("This inquiry was made with an edit token, and this token can only view.")
        return Response(InquiryInfo.of(inquiries.cancel(inquiry)))

    def _inquiry(self, inquiry_id: int) -> Inquiry:
        if inquiry := Inquiry.objects.filter(sandbox=self.sandbox, id=inquiry_id).first():
            return inquiry
        raise NotFound(f"This sandbox has no such inquiry. Only the latest {inquiries.MOST_KEPT} are kept.")
