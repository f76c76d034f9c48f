"""Plans routes across real terrain. Start with `Study`."""

from . import _core
from .errors import Error, InputError, NoRoute, ResourceError, StopError
from .grid import Grid
from .lines import Design, Features, Route, Routes
from .options import Layer
from .pairs import Matrix, Network
from .shapes import Cell
from .study import Info, Study
from .surfaces import Corridor, Coverage, Surface

__version__ = _core.version
__all__ = [
    "Cell",
    "Corridor",
    "Coverage",
    "Design",
    "Error",
    "Features",
    "Grid",
    "Info",
    "InputError",
    "Layer",
    "Matrix",
    "Network",
    "NoRoute",
    "ResourceError",
    "Route",
    "Routes",
    "StopError",
    "Study",
    "Surface",
]
