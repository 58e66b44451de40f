"""Listing, minting and revoking a sandbox's tokens."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from api import shapes
from api.rest.access import NeedsEditToken, SandboxView
from api.rest.retries import idempotent
from api.rest.schema import described
from sandbox.formats.fields import Form, read_form
from sandbox.models import Token
from sandbox.store import tokens
from sandbox.store.turns import Conflict, locked, storing

MOST_TOKENS = 1000


class TokenInfo(shapes.Answer):
    """`prefix` is the token's first characters. `used` is when it was last used, to the hour."""

    prefix: str
    can_edit: bool
    label: str
    created: datetime
    used: datetime | None


class TokenList(shapes.Answer):
    results: list[TokenInfo]


class NewToken(Form, kw_only=True):
    can_edit: bool = False
    label: Annotated[str, Meta(pattern=shapes.ONE_LINE, max_length=80)] = ""


class Minted(shapes.Answer):
    """Keep the token: the server stores only its digest."""

    token: str


class Tokens(SandboxView):
    permission_classes = (NeedsEditToken,)

    @described("listTokens", TokenList)
    def get(self, request: Request, id: str) -> Response:
        """The tokens that open this sandbox, oldest first."""
        own = Token.objects.filter(sandbox=id).order_by("created")
        return Response(TokenList([TokenInfo(*row) for row in own.values_list(*TokenInfo.__struct_fields__)]))

    @described("mintToken", Minted, body=NewToken, example={"label": "Monday's class"}, statuses=(201,))
    @idempotent
    def post(self, request: Request, id: str) -> Response:
        """A new token, which by default can only view."""
        new = read_form(request.data, NewToken)
        if Token.objects.filter(sandbox=id).count() >= MOST_TOKENS:
            raise Conflict(f"A sandbox has at most {MOST_TOKENS:,} tokens. Revoke one first.")
        with storing():
            secret = tokens.mint(self.sandbox, can_edit=new.can_edit, label=new.label)
        return Response(Minted(secret), status=201)


class OneToken(SandboxView):
    @described("revokeToken", None, statuses=(204,))
    def delete(self, request: Request, id: str, prefix: str) -> Response:
        """Revoke a token. Its open streams and watches end."""
        # So that a sandbox always keeps an edit token, even if two try to revoke each other at once.
        if prefix == self.token.prefix:
            raise Conflict("A token cannot revoke itself. Mint another edit token, and revoke it with that.")
        with locked(id) as sandbox:
            self.token.refresh_from_db()
            if not tokens.revoke(sandbox, prefix):
                raise NotFound("This sandbox has no token with that prefix.")
        return Response(status=204)
