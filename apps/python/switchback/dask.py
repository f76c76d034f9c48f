"""Spreads a study's work over a `dask.distributed` cluster.

Each function takes a Client and a Study, and then what the Study's method of that name takes.
Workers need the same build of this package, and the study's files under the same paths.
"""

import os
import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from distributed import Client, as_completed

from . import _core
from .errors import InputError, spell, translated
from .lines import Route, Routes
from .options import Entries, Mounts
from .pairs import Matrix, Network
from .result import FilePath, Origin, destination
from .study import SOURCES, Study, paths_in, routes_for, saved
from .watching import Progress

__all__ = ["TiledSurface", "matrix", "network", "route", "surface"]


@dataclass(frozen=True)
class TiledSurface:
    """`visits` counts each time that one of the `blocks` was solved."""

    path: str
    rounds: int
    blocks: int
    visits: int
    notes: list[str]


@dataclass(frozen=True, eq=False)
class Job:
    """What all the tasks of one call share."""

    key: str
    study: tuple[Entries, str]
    entries: Entries

    def open(self) -> Study:
        """Dask runs tasks side by side, so each takes one thread."""
        entries, crs = self.study
        study = Study.__new__(Study)
        study.__setstate__(
            ([one for one in entries if one[0] != "threads"] + [("threads", "1")], crs)
        )
        return study


last_opened: dict[str, Study] = {}
opening = threading.Lock()


def study_of(job: Job) -> Study:
    """A worker keeps the study of its latest job, with the terrain that it has read."""
    with opening:
        if job.key not in last_opened:
            last_opened.clear()
            last_opened[job.key] = job.open()
        return last_opened[job.key]


def do_part(part: str, job: Job, command: str, *more: bool) -> bytes:
    study = study_of(job)
    method: Callable[..., _core.Routes] = getattr(study._core, command)
    _, held = study._call(
        lambda texts, watch: method(texts, *more, watch), [*job.entries, ("part", part)]
    )
    return held.pack()


def do_block(task: bytes, job: Job) -> bytes:
    """A study keeps what it reads, so it is opened anew, unless it has trails to load."""
    study = study_of(job)
    with translated():
        has_trails = any(name == "trails" for name, _ in job.study[0])
        return (study._core if has_trails else study._open()).solve_block(task)


def forget(key: str) -> None:
    with opening:
        last_opened.pop(key, None)


def hand_over(held: list[Job]) -> Job:
    return held[0]


class Cluster:
    """Runs the tasks of one job. Dask sends the job once to each worker, and again if one dies."""

    def __init__(self, client: Client, study: Study, entries: Entries) -> None:
        self.client: Any = client
        self.key = uuid.uuid4().hex
        self.job = self.client.submit(
            hand_over, [Job(self.key, study.__getstate__(), entries)], pure=False
        )

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.client.cancel([self.job])
        self.client.run(forget, self.key, on_error="ignore")

    def map(
        self,
        work: Callable[..., bytes],
        tasks: Sequence[Any],
        *more: Any,
        progress: Progress | None = None,
    ) -> list[bytes]:
        futures = [self.client.submit(work, task, self.job, *more, pure=False) for task in tasks]
        answers = {}
        try:
            finished = as_completed(futures, loop=self.client.loop)  # type: ignore
            for future in finished:
                answers[future.key] = future.result()
                if progress:
                    progress(len(answers) / len(tasks))
        finally:
            self.client.cancel(futures)
        return [answers[future.key] for future in futures]


def in_parts(
    client: Client,
    study: Study,
    command: str,
    given: dict[str, Any],
    *more: bool,
    most: int | None = None,
) -> tuple[Origin, list[tuple[str, str]], list[bytes]]:
    """Takes `parts` and `progress` out of `given`. By default there are four parts for a thread."""
    progress, count = given.pop("progress", None), given.pop("parts", None)
    if count is None:
        count = 4 * max(sum(client.nthreads().values()), 1)  # type: ignore[no-untyped-call]
    if count < 1 or "part" in given:
        raise InputError("give 1 or more `parts`, and no `part`", "parts")
    count = min(count, most or count)
    entries = study._translate(command, given)
    with Cluster(client, study, entries) as cluster:
        parts = [f"{index + 1}/{count}" for index in range(count)]
        packed = cluster.map(do_part, parts, command, *more, progress=progress)
    mounts = Mounts(entries)
    return Origin(study._core, (study._mounts, mounts)), mounts.entries, packed


def outputs_in(study: Study, options: dict[str, Any]) -> list[str]:
    paths = paths_in(options.pop("output", None))
    with translated():
        study._core.check_outputs(paths)
    return paths


def route(
    client: Client, study: Study, start: Any = None, goal: Any = None, **options: Any
) -> Route | Routes:
    """Shares out `pairs`, or the runs of `dem_error`."""
    outputs = outputs_in(study, options)
    if options.get("pairs") is None and options.get("dem_error") is None:
        raise InputError("one route needs no cluster; give `pairs` or `dem_error`")
    origin, texts, parts = in_parts(client, study, "route", {"from": start, "to": goal, **options})
    return saved(routes_for(options, origin, study._core.join_routes(texts, parts)), outputs)


def matrix(
    client: Client, study: Study, points: Any, *, routes: bool = False, **options: Any
) -> Matrix:
    """Shares out the rows, or the columns where those are fewer."""
    outputs = outputs_in(study, options)
    given = {"points": points, **options, "routes": "kept" if routes else None}
    origin, texts, parts = in_parts(client, study, "matrix", given)
    return saved(Matrix(origin, study._core.join_matrix(texts, parts), routes), outputs)


def network(
    client: Client, study: Study, points: Any = None, *, routes: bool | None = None, **options: Any
) -> Network:
    """Shares out the sites that links start from. A tree is quick, and is one task."""
    outputs = outputs_in(study, options)
    links = study._links(options)
    keep = links != "all" if routes is None else routes
    most = 1 if links == "tree" else None
    origin, texts, parts = in_parts(
        client, study, "network", {"points": points, **options}, keep, most=most
    )
    return saved(Network(origin, study._core.join_network(texts, parts), keep), outputs)


def surface(
    client: Client,
    study: Study,
    sources: Any,
    output: FilePath,
    *,
    block: int = 2048,
    exact: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> TiledSurface:
    """The costs of a surface of any size, as a .vrt of GeoTIFFs that the workers write beside it.

    It takes `start_cost`, `reverse` and `max_cost`. A task holds a `block` of so many cells a side,
    in about 16 bytes a cell. Free directions under a grade limit need `exact=False`, since the
    borders of the blocks change that estimate a little.
    """
    path = os.path.abspath(destination(output))
    with translated(SOURCES):
        mounts = Mounts(study._translate("surface", {"from": sources, **options}))
        blocks = _core.SurfaceInBlocks(study._core, mounts.entries, path, block, exact)
        with Cluster(client, study, []) as cluster:
            while tasks := blocks.next_round():
                if progress:
                    progress(blocks.done())
                blocks.accept(cluster.map(do_block, tasks))
    if progress:
        progress(1.0)
    return TiledSurface(path, *blocks.counts(), [spell(note, SOURCES) for note in blocks.notes()])
