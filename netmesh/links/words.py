"""The words of spoken codes: common, easy to spell, and unlike each other over a telephone."""

import difflib
import re
import secrets

from netmesh.errors import SpokenCodeError

CODE_WORDS = 3

_WORDS = """
acorn airport almond anchor apple apron arrow avocado bacon badger bamboo banana banjo barrel
basket beaver bicycle biscuit blanket bonfire bottle bracelet broccoli bucket buffalo butter
cabbage cactus camel candle canoe captain carpet castle cherry chicken chimney circus cobra
coconut coffee comet compass copper cowboy coyote cricket crystal cupcake curtain daisy dentist
diamond dinosaur doctor dolphin domino donkey dragon drummer eagle elbow elephant emerald engine
envelope eyebrow falcon farmer feather ferret fiddle finger flamingo flower forest fossil fountain
freezer garden garlic giraffe glacier goblin goldfish gorilla granite gravy guitar hammer hamster
harvest hedgehog helmet hippo hockey horizon hotel husky iceberg igloo insect island jacket jaguar
jasmine jelly jigsaw journal jungle jupiter kangaroo kayak kettle keyboard kitchen kiwi koala
ladder lagoon lantern laptop lemon leopard library lion lizard lobster luggage magnet mango marble
meadow mermaid microwave mirror monkey mosquito muffin museum mushroom mustard napkin necklace
needle notebook nutmeg oatmeal ocean octopus olive onion orange orchid ostrich otter oven oxygen
oyster panda paper parachute peanut pelican pencil penguin pepper piano picnic pigeon pillow
pineapple pirate pizza planet popcorn potato pretzel pumpkin puppy puzzle pyramid rabbit radio
rainbow raven ribbon river robot rocket rooster sailor salad sandwich sardine saturn sausage
scissors scooter shadow shampoo shovel silver skeleton snowman soldier spaghetti spider spinach
squirrel stadium statue sugar summer sunset teacher teapot telescope temple tennis thunder tiger
toaster tobacco tornado tractor treasure triangle trombone trumpet tulip tunnel turkey turtle
umbrella unicorn valley vampire vanilla velvet village vinegar violin volcano waffle wagon walnut
walrus weasel whistle window winter wizard yellow zebra zipper
"""
WORDS = _WORDS.split()


def new_code() -> str:
    return " ".join(secrets.choice(WORDS) for _ in range(CODE_WORDS))


def read_code(text: str) -> str:
    """The code as `new_code` wrote it. A slip of spelling is caught here, and costs no guess."""
    words = re.findall(r"[^\W_]+", text.casefold())
    if len(words) != CODE_WORDS:
        raise SpokenCodeError(f"A spoken code has {CODE_WORDS} words, and that has {len(words)}.")
    for word in words:
        if word not in WORDS:
            close = difflib.get_close_matches(word[:40], WORDS, n=1)
            hint = f": did you mean {close[0]!r}?" if close else "."
            raise SpokenCodeError(f"{word[:40]!r} is not a word that spoken codes use{hint}")
    return " ".join(words)
