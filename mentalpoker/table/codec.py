"""Writes the table's records with just the fields that one version of the protocol signs.

The program has one class for each record. For a version that signs less, the codec makes a
stand-in class with those fields alone, so that reading stays typed, bounded and canonical.
"""

import operator
import typing
from collections.abc import Collection, Mapping
from functools import cache, reduce
from types import UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, dataclass_transform, overload

import msgspec
from msgspec import Struct, defstruct

from netmesh.wire import WireError, encode

T = TypeVar("T")
_decoder = cache(msgspec.msgpack.Decoder)


@dataclass_transform(frozen_default=True)  # tells mypy that subclasses inherit `frozen`
class Packed(Struct, frozen=True, array_like=True):
    """An immutable record that is encoded as an array of its fields."""


class _Layout(NamedTuple):
    names: tuple[str, ...]
    defaults: dict[str, object]  # of the optional fields at the end


class Codec:
    def __init__(self, layouts: Mapping[type, str], unknown: Collection[type]) -> None:
        """`layouts` gives a record's fields in order. `unknown` kinds of message cannot be read.

        The fields after a `|` are optional: a record ends with the last that lacks its default.
        """
        self._layouts = {kind: _layout(kind, names) for kind, names in layouts.items()}
        self._unknown = unknown
        self._wire_types: dict[object, Any] = {}
        self._originals: dict[type, type] = {}  # by stand-in
        self._rewritten: dict[type, _Layout] = {}  # the records that have one

    def knows(self, kind: type) -> bool:
        return kind not in self._unknown

    def encode(self, value: Struct) -> bytes:
        self._wire_type(type(value))
        return encode(self._written(value))

    @overload
    def decode(self, data: bytes, kind: type[T]) -> T: ...
    @overload
    def decode(self, data: bytes, kind: object) -> Any: ...
    def decode(self, data: bytes, kind: Any) -> Any:
        """Fields that are not signed get their defaults. Raises WireError."""
        try:
            value = self._read(_decoder(self._wire_type(kind)).decode(data))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise WireError(f"malformed data ({error})") from None
        if encode(self._written(value)) != data:
            raise WireError("the data is not in its canonical encoding")
        return value

    def _written(self, value: Any) -> Any:
        if layout := self._rewritten.get(type(value)):
            names, defaults, tag = list(layout.names), layout.defaults, value.__struct_config__.tag
            for name in reversed(defaults):
                if getattr(value, name) != defaults[name]:
                    break
                names.pop()
            return [tag] * bool(tag) + [self._written(getattr(value, name)) for name in names]
        return list(map(self._written, value)) if type(value) in (list, tuple) else value

    def _read(self, value: Any) -> Any:
        if kind := self._originals.get(type(value)):
            names = value.__struct_fields__
            return kind(**{name: self._read(getattr(value, name)) for name in names})
        return type(value)(map(self._read, value)) if type(value) in (list, tuple) else value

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
        names, defaults = layout = self._layouts.get(hint, _Layout(hint.__struct_fields__, {}))
        fields = [(name, self._wire_type(hints[name])) for name in names]
        if not defaults and fields == [(name, hints[name]) for name in hint.__struct_fields__]:
            return hint
        stand_in = defstruct(
            hint.__name__,
            [(*each, defaults[each[0]]) if each[0] in defaults else each for each in fields],
            array_like=True,
            tag=hint.__struct_config__.tag,
        )
        self._originals[stand_in], self._rewritten[hint] = hint, layout
        return stand_in


def _layout(kind: Any, names: str) -> _Layout:
    required, _, optional = (part.split() for part in names.partition("|"))
    defaults = dict(zip(kind.__struct_fields__[::-1], kind.__struct_defaults__[::-1], strict=False))
    return _Layout((*required, *optional), {name: defaults[name] for name in optional})
