"""The event feed."""

from collections.abc import Iterable

from sandbox.engine.events import Event
from sandbox.picture.types import FeedItem


def feed(events: Iterable[Event]) -> list[FeedItem]:
    return [
        FeedItem(
            at=event.at,
            warning=event.cause.warning,
            reason=event.cause.reason,
            kind=event.kind,
            namespace=event.namespace,
            name=event.name,
            message=event.cause.message(event.key),
            sentence=event.cause.sentence(event.name),
            node=event.name if event.kind == "Node" else getattr(event.cause, "node", ""),
            ending=event.cause.fate,
        )
        for event in events
    ]
