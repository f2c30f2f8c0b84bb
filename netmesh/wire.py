"""Canonical MessagePack: every value has one encoding, and no other is accepted."""

from functools import cache
from typing import Annotated, Any, TypeVar, dataclass_transform, overload

import msgspec

LOG_VERSION = 1  # of what is signed and stored, which must stay valid for good
LINK_VERSION = 2  # of the frames between running programs; only the newest is spoken

T = TypeVar("T")
Key = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
Digest = Key
Signature = Annotated[bytes, msgspec.Meta(min_length=64, max_length=64)]


@dataclass_transform(frozen_default=True)  # tells mypy that subclasses are frozen too
class Record(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """A value that is encoded as the array of its fields."""


class WireError(ValueError):
    """Bytes that are not the canonical encoding of the expected type."""


def encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value)


@overload
def decode(data: bytes, kind: type[T]) -> T: ...
@overload
def decode(data: bytes, kind: object) -> Any: ...
def decode(data: bytes, kind: Any) -> Any:
    """Read `data` as `kind`: a struct, a union of tagged structs or a tuple type."""
    try:
        value = _decoder(kind).decode(data)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WireError(f"malformed data ({error})") from None
    if encode(value) != data:
        raise WireError("the data is not in its canonical encoding")
    return value


@cache
def _decoder(kind: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(kind)
