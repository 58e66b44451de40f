"""Which objects a command is about: `pods`, `pod web db`, `deploy/web node/a`, `pods,nodes -l tier=db`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from api.console.failures import Failure, from_server
from api.console.line import Arguments, Flag
from api.console.session import Found, Session
from api.kube.call import Address
from api.kube.selection import Selection
from sandbox.engine.errors import ApiError, not_found
from sandbox.engine.objects.kinds import KINDS, Kind

ALL = Flag("all")
ALL_NAMESPACES = Flag("all-namespaces", "A")
SELECTOR = Flag("selector", "l", "LABELS")
FIELD_SELECTOR = Flag("field-selector", value="FIELDS")
IGNORE_NOT_FOUND = Flag("ignore-not-found")
MOST_CHANGED = 1000
_MIXED_FORMS = (
    "there is no need to specify a resource type as a separate argument when passing arguments in "
    "resource/name form (e.g. 'kubectl get resource/<resource_name>' instead of "
    "'kubectl get resource resource/<resource_name>'"
)


def kinds_called(session: Session, word: str) -> list[Kind]:
    """By a short name, a singular or a plural, with or without its group; or by a category such as `all`."""
    name, _, group = word.lower().partition(".")
    for kind, short_names, _ in session.served:
        names = (kind.plural, kind.name.partition(".")[0].lower(), *short_names)
        if name in names and group in ("", kind.group, f"{kind.api_version.rpartition('/')[2]}.{kind.group}"):
            return [kind]
    if members := [each.kind for each in session.served if word in each.categories]:
        return members
    raise Failure(f'the server doesn\'t have a resource type "{name}"')


def selected(session: Session, kind: Kind, namespace: str | None, labels: str, fields: str) -> list[Found]:
    address = Address(kind.api_version, kind, namespace="", name="", subresource="")
    try:
        selection = Selection(address, {"labelSelector": labels, "fieldSelector": fields})
    except ApiError as error:
        group, _, version = kind.api_version.rpartition("/")
        resource = f"{group}/{version}, Resource={kind.plural}"
        asked = f'"{resource}" that match label selector "{labels}", field selector "{fields}"'
        raise from_server("BadRequest", f"Unable to find {asked}: {error}") from None
    return [each for each in session.listed(kind, namespace) if selection.matches(each.stored)]


@dataclass
class Wanted:
    session: Session
    arguments: Arguments
    subjects: list[tuple[Kind, str]]  # with no name, all of the kind

    @staticmethod
    def read(session: Session, arguments: Arguments, words: Sequence[str]) -> Wanted:
        if not words:
            raise Failure("one or more resources must be specified as <resource> <name> or <resource>/<name>")
        pairs = dict.fromkeys(_pairs(words))
        subjects = [(kind, name) for word, name in pairs for kind in kinds_called(session, word)]
        wanted = Wanted(session, arguments, subjects)
        if wanted.by_name and wanted.selects:
            raise Failure("name cannot be provided when a selector is specified")
        if wanted.by_name and wanted.namespace is None and any(kind.namespaced for kind, _ in subjects):
            raise Failure("a resource cannot be retrieved by name across all namespaces")
        return wanted

    @property
    def by_name(self) -> bool:
        return bool(self.subjects[0][1])

    @property
    def selects(self) -> bool:
        arguments = self.arguments
        return bool(arguments.text(SELECTOR) or arguments.text(FIELD_SELECTOR) or arguments.switch(ALL))

    @property
    def namespace(self) -> str | None:
        return None if self.arguments.switch(ALL_NAMESPACES) else self.session.namespace

    def find(self, *, or_by_prefix: bool = False) -> list[Found]:
        """What is named but missing is reported last, as kubectl does."""
        found: list[Found] = []
        for kind, name in self.subjects:
            found += self._named(kind, name, or_by_prefix=or_by_prefix) if name else self._listed(kind)
        return found

    def _listed(self, kind: Kind) -> list[Found]:
        labels, fields = self.arguments.text(SELECTOR), self.arguments.text(FIELD_SELECTOR)
        return selected(self.session, kind, self.namespace, labels, fields)

    def _named(self, kind: Kind, name: str, *, or_by_prefix: bool) -> list[Found]:
        session = self.session
        if found := session.named(kind, name):
            return [found]
        items = [each for each in self._listed(kind) if each.name.startswith(name)] if or_by_prefix else []
        if not items and not self.arguments.switch(IGNORE_NOT_FOUND):
            if kind.namespaced and not session.cluster.get("Namespace", "", session.namespace):
                kind, name = KINDS["Namespace"], session.namespace
            session.fail_at_the_end(from_server("NotFound", str(not_found(kind, name))))
        return items

    def say_nothing_found(self) -> None:
        if not self.by_name and not self.arguments.switch(IGNORE_NOT_FOUND):
            within = self.namespace and all(kind.namespaced for kind, _ in self.subjects)
            self.session.say("No resources found" + (f" in {self.namespace} namespace." if within else ""))

    def change_each(self, change: Callable[[Found], None]) -> int:
        """How many there were. A forgotten name must not mean every object."""
        if not self.by_name and not self.selects:
            raise Failure("resource(s) were provided, but no name was specified")
        return self.for_each(change)

    def for_each(self, do: Callable[[Found], None]) -> int:
        found = self.find()
        if len(found) > MOST_CHANGED:
            raise Failure(
                f"that is {len(found):,} objects, and a line may deal with at most {MOST_CHANGED:,}"
            )
        for each in found:
            with self.session.carrying_on():
                do(each)
        return len(found)


def _pairs(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    if not any("/" in word for word in words):
        yield from ((kind, name) for kind in words[0].split(",") for name in words[1:] or [""])
        return
    for word in words:
        kind, slash, name = word.partition("/")
        if not slash:
            raise Failure(_MIXED_FORMS)
        if "/" in name:
            raise Failure("arguments in resource/name form may not have more than one slash")
        if not kind or not name:
            raise Failure("arguments in resource/name form must have a single resource and name")
        yield kind, name


def subjects_and_changes(words: Sequence[str], what: str, sign: str = "=") -> tuple[list[str], list[str]]:
    """Splits `pod web tier=db old-` after `web`."""
    changes = [word for word in words if sign in word or "=" in word or word.endswith("-")]
    subjects = list(words[: words.index(changes[0])] if changes else words)
    if late := [word for word in words[len(subjects) :] if word not in changes]:
        raise Failure(f"all resources must be specified before {what} changes: {late[0]}")
    if not changes:
        raise Failure(f"at least one {what} update is required")
    return subjects, changes
