"""Short codes, such as `417-apple-river-stone`: a public number and three secret words.

The number says where to look for the table. The words only ever go through SPAKE2.
"""

import difflib
import re
import unicodedata
from dataclasses import dataclass, field
from typing import Self

from netmesh.errors import SpokenCodeError

CODE_WORDS = 3
SHORT_DIGITS = 3
# At a public relay, the number must tell this table from every other in the world.
LONG_DIGITS = 7
_MOST_CHARACTERS = 100
_EXAMPLE = "417-apple-river-stone"

# Common, easy to spell, and unlike each other over a telephone.
_WORDS = """
acorn airport almond anchor apple apron arrow avocado bacon badger bamboo banana banjo barrel
basket beaver bicycle biscuit blanket bonfire bottle bracelet broccoli bucket buffalo butter
cabbage cactus camel candle canoe captain carpet castle cherry chicken chimney circus cobra
coconut coffee comet compass copper cowboy coyote cricket crystal cupcake curtain daisy dentist
diamond dinosaur doctor dolphin domino donkey dragon drummer eagle elbow elephant emerald engine
envelope eyebrow falcon farmer feather ferret fiddle finger flamingo flower forest fossil
fountain freezer garden garlic giraffe glacier goblin goldfish gorilla granite gravy guitar
hammer hamster harvest hedgehog helmet hippo hockey horizon hotel husky iceberg igloo insect
island jacket jaguar jasmine jelly jigsaw journal jungle jupiter kangaroo kayak kettle keyboard
kitchen kiwi koala ladder lagoon lantern laptop lemon leopard library lion lizard lobster luggage
magnet mango marble meadow mermaid microwave mirror monkey mosquito muffin museum mushroom
mustard napkin necklace needle notebook nutmeg oatmeal ocean octopus olive onion orange orchid
ostrich otter oven oxygen oyster panda paper parachute peanut pelican pencil penguin pepper piano
picnic pigeon pillow pineapple pirate pizza planet popcorn potato pretzel pumpkin puppy puzzle
pyramid rabbit radio rainbow raven ribbon river robot rocket rooster sailor salad sandwich
sardine saturn sausage scissors scooter shadow shampoo shovel silver skeleton snowman soldier
spaghetti spider spinach squirrel stadium statue stone sugar summer sunset teacher teapot
telescope temple tennis thunder tiger toaster tornado tractor treasure triangle trombone trumpet
tulip tunnel turkey turtle umbrella unicorn valley vampire vanilla velvet village vinegar violin
volcano waffle wagon walnut walrus weasel whistle window winter wizard yellow zebra zipper
"""
WORDS = _WORDS.split()
_ANY_WORD = "|".join(sorted(WORDS, key=len, reverse=True))


@dataclass(frozen=True)
class ShortCode:
    number: str
    words: str = field(repr=False)  # joined by spaces

    @classmethod
    def from_entropy(cls, entropy: bytes, is_long: bool) -> Self:
        """One byte picks each word, and all the other bytes pick the number."""
        least = 10 ** ((LONG_DIGITS if is_long else SHORT_DIGITS) - 1)
        number = least + int.from_bytes(entropy[CODE_WORDS:]) % (9 * least)
        return cls(str(number), " ".join(WORDS[byte] for byte in entropy[:CODE_WORDS]))

    @classmethod
    def parse(cls, text: str) -> Self:
        number, words = _split(text)
        if len(number) not in (SHORT_DIGITS, LONG_DIGITS):
            raise SpokenCodeError(
                f"A short code starts with a number of {SHORT_DIGITS} or {LONG_DIGITS} digits, "
                f"as in {_EXAMPLE}, and that has {len(number) or 'none'}."
            )
        return cls(number, _checked(words))

    @property
    def is_long(self) -> bool:
        """Whether the table asks to be looked for at the public relays."""
        return len(self.number) == LONG_DIGITS

    def __str__(self) -> str:
        return "-".join((self.number, *self.words.split()))


def is_short_code(text: str) -> bool:
    """Whether `text` is meant as one, even if misspelt. Addresses and invites are not."""
    if len(text) > _MOST_CHARACTERS or re.search(r":[0-9]", text):
        return False
    number, words = _split(text)
    if not number or not words or not "".join(words).isalpha():
        return False
    return len(words) >= CODE_WORDS or any(word in WORDS for word in words)


def read_words(text: str) -> str:
    """The words of a code, given with or without its number."""
    return _checked(_split(text)[1])


def _split(text: str) -> tuple[str, list[str]]:
    """The number, which may be typed in groups, and whatever follows it."""
    if len(text.strip()) > _MOST_CHARACTERS:
        raise SpokenCodeError(f"That is far too long for a short code, such as {_EXAMPLE}.")
    parts = re.findall(r"[0-9]+|[^\W_0-9]+", unicodedata.normalize("NFKC", text).casefold())
    number = ""
    while parts and parts[0][0] in "0123456789":
        number += parts.pop(0)
    run_together = re.fullmatch(f"({_ANY_WORD})" * CODE_WORDS, "".join(parts))
    return number, list(run_together.groups()) if run_together else parts


def _checked(words: list[str]) -> str:
    """A misspelt word is caught here, and costs no guess."""
    if len(words) != CODE_WORDS:
        raise SpokenCodeError(f"A short code has {CODE_WORDS} words, and that has {len(words)}.")
    for word in words:
        if word not in WORDS:
            close = difflib.get_close_matches(word, WORDS, n=1)
            hint = f": did you mean {close[0]!r}?" if close else "."
            raise SpokenCodeError(f"{word!r} is not a word that short codes use{hint}")
    return " ".join(words)
