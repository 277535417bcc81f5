"""Support Vector Data Description: exact, fast, and small enough to read.

The public names are imported on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svddlib.density import relative_density
    from svddlib.model import SVDD
    from svddlib.sampling import enclosing_ball, sample_ball, sample_box
    from svddlib.selection.calibrated import CalibratedSVDD
    from svddlib.selection.sweep import sweep
    from svddlib.selection.tuned import TunedSVDD
    from svddlib.tools.model_files import load_model, save_model
    from svddlib.tools.tables import read_table
    from svddlib.volume import log_volume_fraction

_HOMES = {
    "SVDD": "model",
    "TunedSVDD": "selection.tuned",
    "CalibratedSVDD": "selection.calibrated",
    "sweep": "selection.sweep",
    "sample_ball": "sampling",
    "sample_box": "sampling",
    "enclosing_ball": "sampling",
    "relative_density": "density",
    "log_volume_fraction": "volume",
    "read_table": "tools.tables",
    "save_model": "tools.model_files",
    "load_model": "tools.model_files",
}

__all__ = [
    "SVDD",
    "CalibratedSVDD",
    "TunedSVDD",
    "enclosing_ball",
    "load_model",
    "log_volume_fraction",
    "read_table",
    "relative_density",
    "sample_ball",
    "sample_box",
    "save_model",
    "sweep",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'svddlib' has no attribute {name!r}")
    return getattr(import_module(f"svddlib.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
