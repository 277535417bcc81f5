"""Controls around a drawing: the one helper behind every explorer in the workbook."""

from svddlib.widgets.controls import Upload, checkbox, choice, log_slider, slider, upload
from svddlib.widgets.explorer import Click, Explorer, InputError, Stroke, input_errors

__all__ = [
    "Click",
    "Explorer",
    "InputError",
    "Stroke",
    "Upload",
    "checkbox",
    "choice",
    "input_errors",
    "log_slider",
    "slider",
    "upload",
]
