"""What the package raises, and the library's messages in its terms."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from . import _core

KEYWORDS = {"from": "start", "to": "goal"}
IN_MEMORY = re.compile(re.escape(_core.memory_folder) + r"\d+/(\w+)(\.\w+)?")


class Error(Exception):
    """`option` is the keyword argument at fault, if one is."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class InputError(Error, ValueError):
    """A file, an array or an option that cannot be used as given."""


class StopError(InputError):
    """A stop outside the DEM, or on a blocked cell."""


class ResourceError(Error, RuntimeError):
    """The memory limit, or a file that could not be written."""


class NoRoute(Error):
    """There is no route or design. The message says what is in the way."""


def spell(text: str, keywords: dict[str, str] = KEYWORDS) -> str:
    """Names options by their keywords, and data in memory by the keyword that gave it."""
    text = IN_MEMORY.sub(lambda found: f"`{found[1]}`", text)
    return re.sub(r"`(\w+)`", lambda found: f"`{keywords.get(found[1], found[1])}`", text)


@contextmanager
def translated(keywords: dict[str, str] = KEYWORDS) -> Iterator[None]:
    try:
        yield
    except _core.Failure as failure:
        message, code, option = failure.args
        kinds = {"bad": InputError, "stop": StopError}
        kind = kinds.get(code.name.split("_")[0], ResourceError)
        text = spell(message.decode(errors="replace"), keywords)
        raise kind(text, keywords.get(option, option) or None) from None
