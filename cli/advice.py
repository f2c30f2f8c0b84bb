"""The one place where the product's errors become a sentence and an exit status."""

from collections.abc import Iterator
from contextlib import contextmanager

from cli.errors import BadInput, CheckFailed
from games.bots.base import BotError
from games.format.loader import GameError
from mentalpoker.storage.home import HomeError
from mentalpoker.table.errors import Refused, TableError
from mentalpoker.text.refusals import refusal_text
from mentalpoker.transcript.format import TranscriptError
from netmesh.errors import NetError
from netmesh.store.interface import StoreBusy, StoreError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        try:
            yield
        except BaseExceptionGroup as group:
            raise _first(group) from None
    except StoreBusy as error:
        raise BadInput(f"{error} A second player on this machine needs his own --home.") from None
    except (TranscriptError, StoreError) as error:
        raise CheckFailed(str(error)) from None
    except TableError as error:
        raise BadInput(f"That table cannot be used: {error}.") from None
    except Refused as error:
        raise BadInput(refusal_text(error.refusal)) from None
    except (BotError, GameError, HomeError, NetError) as error:
        raise BadInput(str(error)) from None


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
