"""Makes any value of a wire type, from its annotations and from what has been seen.

A field is filled from a hint, from a value seen under the same name, or from its type alone. So a
new kind of message is invented, and often makes sense, without a line being added here.
"""

from collections import defaultdict
from functools import cache
from random import Random

from msgspec import Struct, inspect
from msgspec.structs import replace

_NUMBERS = (0, 0, 1, 1, 2, 3, 5, 9, 400, 10**6, 2**31 - 1)


@cache
def _shape(kind):
    return inspect.type_info(kind)


def kinds_of(union):
    return [each.cls for each in _shape(union).types]


def variety(kind):
    """How many kinds of thing it can carry, such as the motions in a proposal."""
    unions = [f.type for f in _shape(kind).fields if isinstance(f.type, inspect.UnionType)]
    return max((len(union.types) for union in unions), default=1)


def exaggerated(value):
    """With every figure at its limit, but for those that only say which seat or position."""
    shapes = {field.name: field.type for field in _shape(type(value)).fields}
    limits = {name: shape.le for name, shape in shapes.items() if getattr(shape, "le", None)}
    return replace(value, **limits)


class Inventor:
    """Hints map a field's name to a function, whose value is used if it fits the field's type."""

    def __init__(self, rng):
        self._rng = rng
        self._seen = defaultdict(list)  # by field name

    def notice(self, value):
        for name in value.__struct_fields__:
            self._seen[name].append(getattr(value, name))

    def invent(self, kind, hints):
        return self._make(_shape(kind), hints)

    def vary_alike(self, value, hints, seed):
        """With one seed, the same change to every value of a kind."""
        rng, self._rng = self._rng, Random(seed)
        try:
            return self.vary(value, hints)
        finally:
            self._rng = rng

    def vary(self, value, hints):
        """The same, but for one field."""
        fields = _shape(type(value)).fields
        if not fields:
            return value
        field = self._rng.choice(fields + fields[-1:])
        old = getattr(value, field.name)
        if isinstance(old, Struct) and self._rng.random() < 0.6:
            new = self.vary(old, hints)
        elif type(old) is int and self._rng.random() < 0.5:
            new = self._make(field.type, hints)
        elif old and isinstance(old, tuple | bytes) and self._rng.random() < 0.7:
            new = self._damage(old, hints)
        else:
            new = self._fill(field.name, field.type, hints)
        return replace(value, **{field.name: new})

    def _damage(self, old, hints):
        rng = self._rng
        at = rng.randrange(len(old))
        if isinstance(old, bytes):
            return old[:at] + bytes([old[at] ^ 1 << rng.randrange(8)]) + old[at + 1 :]
        if isinstance(old[at], Struct) and rng.random() < 0.6:
            return (*old[:at], self.vary(old[at], hints), *old[at + 1 :])
        if isinstance(old[at], tuple) and isinstance(old[at][-1], bytes) and rng.random() < 0.7:
            inner = (*old[at][:-1], self._damage(old[at][-1] or b"?", hints))
            return (*old[:at], inner, *old[at + 1 :])
        if rng.random() < 0.5:
            return old[:at] + old[at + 1 :]
        return tuple(each for each in old if rng.random() < 0.5)

    def _fill(self, name, shape, hints):
        rng = self._rng
        if name in hints and rng.random() < 0.93 and _fits(value := hints[name](), shape):
            return value
        seen = self._seen.get(name)
        if seen and rng.random() < 0.6 and _fits(value := rng.choice(seen[-12:]), shape):
            return value
        return self._make(shape, hints)

    def _make(self, shape, hints):
        rng = self._rng
        match shape:
            case inspect.StructType(cls=kind, fields=fields):
                return kind(**{f.name: self._fill(f.name, f.type, hints) for f in fields})
            case inspect.UnionType(types=types):
                return self._make(rng.choice(types), hints)
            case inspect.VarTupleType() | inspect.ListType():
                count = max(shape.min_length or 0, rng.randrange(3))
                return tuple(self._make(shape.item_type, hints) for _ in range(count))
            case inspect.TupleType(item_types=types):
                return tuple(self._make(each, hints) for each in types)
            case inspect.IntType():
                number = rng.choice(_NUMBERS + (-1, -50) * (shape.ge is None))
                most = shape.lt - 1 if shape.lt else shape.le or number
                return min(max(number, shape.ge or number), most)
            case inspect.BytesType():
                return rng.randbytes(shape.min_length or rng.choice([0, 8, 16, 32]))
            case inspect.StrType():
                return rng.choice(["eve", "mal", "ann", "", "=1"]) + str(rng.randrange(99))
            case inspect.BoolType():
                return rng.random() < 0.6
            case inspect.EnumType(cls=kind):
                return rng.choice(list(kind))
            case inspect.NoneType():
                return None
        raise NotImplementedError(f"Nothing here invents a {shape}.")


_PLAIN = {
    inspect.IntType: int,
    inspect.BytesType: bytes,
    inspect.StrType: str,
    inspect.BoolType: bool,
    inspect.NoneType: type(None),
}


def _fits(value, shape):
    if isinstance(shape, inspect.UnionType):
        return any(_fits(value, each) for each in shape.types)
    if isinstance(shape, inspect.VarTupleType | inspect.ListType):
        return isinstance(value, tuple) and all(_fits(v, shape.item_type) for v in value[:1])
    return isinstance(value, getattr(shape, "cls", None) or _PLAIN.get(type(shape), tuple))
