"""What a sandbox assumes about things that no Kubernetes object says. Applied like any other object."""

from fnmatch import fnmatchcase
from typing import Annotated, NamedTuple

import msgspec

from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.records import SECOND, Json

_Patterns = Annotated[
    tuple[Annotated[str, msgspec.Meta(min_length=1, max_length=512)], ...], msgspec.Meta(max_length=100)
]


class _Written(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    unpullable_images: _Patterns | None = None
    crashing_images: _Patterns | None = None
    job_run_time: str | None = None
    start_up: str = "1s"
    shut_down: str = "1s"
    rearrange: bool = False


class Settings(NamedTuple):
    unpullable_images: tuple[str, ...] = ()  # shell-style patterns
    crashing_images: tuple[str, ...] = ()
    job_run_time: int | None = None
    start_up: int = SECOND
    shut_down: int = SECOND
    rearrange: bool = False  # move pods whenever that would let a waiting one in

    @staticmethod
    def parse(body: Json) -> Settings:
        """Raises ValueError."""
        written = msgspec.convert(body, _Written)
        settings = Settings(
            written.unpullable_images or (),
            written.crashing_images or (),
            None if written.job_run_time is None else _duration("jobRunTime", written.job_run_time),
            _duration("startUp", written.start_up),
            _duration("shutDown", written.shut_down),
            written.rearrange,
        )
        if settings.start_up < SECOND:
            raise ValueError("startUp: must be at least 1s")
        return settings

    def cannot_pull(self, image: str) -> bool:
        return any(fnmatchcase(image, pattern) for pattern in self.unpullable_images)

    def crashes(self, image: str) -> bool:
        return any(fnmatchcase(image, pattern) for pattern in self.crashing_images)


def _duration(field: str, text: str) -> int:
    try:
        return parse_duration(text)
    except ValueError as error:
        raise ValueError(f"{field}: {error}") from None


DEFAULT_SETTINGS = Settings()
