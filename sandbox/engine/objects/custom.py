"""What a CustomResourceDefinition says about its kind. Its schema is not read."""

import msgspec

from sandbox.engine.objects.kinds import Kind
from sandbox.engine.records import Json

DEFINITION = "CustomResourceDefinition"


class Names(msgspec.Struct, rename="camel"):
    kind: str
    plural: str
    singular: str = ""
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


class Version(msgspec.Struct):
    name: str
    served: bool = False


class Definition(msgspec.Struct):
    group: str
    names: Names
    scope: str
    versions: list[Version]

    @staticmethod
    def of(spec: Json) -> Definition:
        """Raises msgspec.ValidationError, though never for one that is stored."""
        return msgspec.convert(spec, Definition)

    @property
    def kind(self) -> Kind:
        served = [each for each in self.versions if each.served] or self.versions
        versions = {f"{self.group}/{each.name}": "" for each in served}
        return Kind(f"{self.names.kind}.{self.group}", self.names.plural, self.scope != "Cluster", versions)
