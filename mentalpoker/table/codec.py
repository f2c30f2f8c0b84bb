"""Writes the table's records with just the fields that one version of the protocol signs.

The program has one class for each record. For a version that signs less, the codec makes a
stand-in class with those fields alone, so that reading stays typed, bounded and canonical.
"""

import operator
import typing
from collections.abc import Collection, Mapping
from functools import reduce
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, dataclass_transform, overload

from msgspec import Struct, defstruct

from netmesh.wire import decode, encode

T = TypeVar("T")


@dataclass_transform(frozen_default=True)  # tells mypy that subclasses inherit `frozen`
class Packed(Struct, frozen=True, array_like=True):
    """An immutable record that is encoded as an array of its fields."""


class Codec:
    def __init__(self, layouts: Mapping[type, str], unknown: Collection[type]) -> None:
        """`layouts` gives a record's fields in order. `unknown` kinds of message cannot be read."""
        self._layouts = {kind: tuple(names.split()) for kind, names in layouts.items()}
        self._unknown = unknown
        self._wire_types: dict[object, Any] = {}
        self._counterparts: dict[type, tuple[type, tuple[str, ...]]] = {}

    def knows(self, kind: type) -> bool:
        return kind not in self._unknown

    def encode(self, value: Struct) -> bytes:
        self._wire_type(type(value))
        return encode(self._converted(value))

    @overload
    def decode(self, data: bytes, kind: type[T]) -> T: ...
    @overload
    def decode(self, data: bytes, kind: object) -> Any: ...
    def decode(self, data: bytes, kind: Any) -> Any:
        """Fields that are not signed get their defaults. Raises WireError."""
        return self._converted(decode(data, self._wire_type(kind)))

    def _converted(self, value: Any) -> Any:
        """A record as its stand-in, or the other way round."""
        if counterpart := self._counterparts.get(type(value)):
            kind, names = counterpart
            return kind(**{name: self._converted(getattr(value, name)) for name in names})
        if type(value) in (list, tuple):
            return type(value)(map(self._converted, value))
        return value

    def _wire_type(self, hint: Any) -> Any:
        if hint not in self._wire_types:
            self._wire_types.setdefault(hint, self._make_wire_type(hint))
        return self._wire_types[hint]

    def _make_wire_type(self, hint: Any) -> Any:
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if origin is Annotated:
            return Annotated[self._wire_type(parts[0]), parts[1]]
        if origin in (Union, UnionType):
            return reduce(operator.or_, [self._wire_type(p) for p in parts if self.knows(p)])
        if origin in (list, tuple):
            return origin[tuple(map(self._wire_type, parts))]
        if not (origin is None and isinstance(hint, type) and issubclass(hint, Struct)):
            return hint
        hints = typing.get_type_hints(hint, include_extras=True)
        names = self._layouts.get(hint, hint.__struct_fields__)
        fields = [(name, self._wire_type(hints[name])) for name in names]
        if fields == [(name, hints[name]) for name in hint.__struct_fields__]:
            return hint
        stand_in = defstruct(hint.__name__, fields, array_like=True, tag=hint.__struct_config__.tag)
        self._counterparts |= {hint: (stand_in, names), stand_in: (hint, names)}
        return stand_in
