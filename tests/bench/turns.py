"""Fair timing on a shared machine. It needs no library, so the peers' environment can use it."""

import statistics
from collections.abc import Callable

Measure = Callable[[], float]


def in_turns(*measures: Measure, runs: int = 9) -> list[float]:
    """The median of each. They take turns, so that a busy spell slows all alike."""
    turns = [[measure() for measure in measures] for _ in range(runs)]
    return [statistics.median(seconds) for seconds in zip(*turns)]
