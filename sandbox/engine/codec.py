"""Records as MessagePack."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import Any

import msgspec

import sandbox.engine.simulation  # noqa: F401 - defines every Memo and Cause
from sandbox.engine.actions import Action
from sandbox.engine.events import Cause, Event, Occurrence
from sandbox.engine.records import Memo, Pod, Resource, Template
from sandbox.engine.state import Batch, Changes

FORMAT = 2


def _any_of(base: type) -> Any:
    return reduce(or_, base.__subclasses__())


_batch: Any = Batch
_occurrence: Any = Occurrence
_list: Any = list

encode = msgspec.msgpack.encode
decode_changes: Callable[[bytes], Changes] = msgspec.msgpack.Decoder(_batch[_any_of(Memo)]).decode
decode_events: Callable[[bytes], list[Event]] = msgspec.msgpack.Decoder(
    _list[_occurrence[_any_of(Cause)]]
).decode
decode_action: Callable[[bytes], Action] = msgspec.msgpack.Decoder(Action).decode
decode_pod = msgspec.msgpack.Decoder(Pod).decode
decode_resource = msgspec.msgpack.Decoder(Resource).decode
decode_template = msgspec.msgpack.Decoder(Template).decode


def with_objects_encoded(changes: Changes) -> Any:
    """It encodes as `changes` does. Each object is stored twice, in the journal and as a row, from these."""
    tables = {
        name: {key: row and msgspec.Raw(encode(row)) for key, row in getattr(changes, name).items()}
        for name in ("templates", "resources", "pods")
    }
    return msgspec.structs.replace(changes, **tables)
