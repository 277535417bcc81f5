"""Saving and loading fitted models without pickle.

A model file is an npz archive: `format_version`, a JSON tree `model` of the estimator's attributes, the
arrays that the tree refers to, and a `checksum` of both. Loading builds only the classes in `_CLASSES`.
"""

import hashlib
import inspect
import json
import zipfile
import zlib
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from svddlib.tools.files import atomic

FORMAT_VERSION = 1
MAX_BYTES = 2_000_000_000

_MODELS = {
    "SVDD": "svddlib",
    "TunedSVDD": "svddlib",
    "CalibratedSVDD": "svddlib",
    "TableDetector": "svddlib.tools.analysis.detector",
}
_CLASSES = {
    **_MODELS,
    "Unsaved": __name__,
    "Description": "svddlib.selection.calibrated",
    **dict.fromkeys(("Unskew", "Whiten"), "svddlib.selection.views"),
    "FillAndScale": "svddlib.tools.analysis.scaling",
    "Pipeline": "sklearn.pipeline",
    "SimpleImputer": "sklearn.impute",
    "PCA": "sklearn.decomposition",
    **dict.fromkeys(("StandardScaler", "RobustScaler", "MinMaxScaler"), "sklearn.preprocessing"),
    **dict.fromkeys(("KFold", "ShuffleSplit", "TimeSeriesSplit"), "sklearn.model_selection"),
    **dict.fromkeys(("Uniform", "OSVDD", "CSVDD", "DSVDD", "Consistency"), "svddlib.selection"),
    **dict.fromkeys(("ModifiedMean", "SupportShare", "BoundaryShare"), "svddlib.selection"),
}
# Scoring does not use these parameters, so a user's own criterion or splitter does not stop a save.
_FOR_FITTING = ("method", "cv", "random_state", "criterion_")


@dataclass
class Unsaved:
    """Stands for a parameter that only `fit` uses and that a file cannot hold. Set it again to refit."""

    kind: str


def _class(name: str) -> Any:
    return getattr(import_module(_CLASSES[name]), name)


def _encode(value: Any, arrays: dict[str, np.ndarray], where: str) -> Any:
    """The value as JSON, in which a dict has one key that says what it holds. Arrays go into `arrays`."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | tuple | range):
        items = [_encode(item, arrays, where) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, dict):
        return {"dict": [_encode(list(pair), arrays, where) for pair in value.items()]}
    if isinstance(value, np.dtype):
        return {"dtype": value.str}
    if isinstance(value, pd.DataFrame):
        columns = {name: column.to_numpy() for name, column in value.items()}
        return {"frame": _encode([columns, value.index.to_numpy()], arrays, where)}
    if isinstance(value, np.ndarray):
        if value.dtype.hasobject:
            return {"objects": _encode(value.tolist(), arrays, where)}
        arrays[key := f"array_{len(arrays)}"] = value
        return {"array": key}
    name = type(value).__name__
    if name not in _CLASSES or type(value) is not _class(name):
        raise ValueError(
            f"This model cannot be saved: its {where} is a {name}, and a model file holds no code. "
            "Use a kernel by name, and for preprocessing a scaler, SimpleImputer, PCA or a Pipeline of them."
        )
    return {"object": [name, {key: _attribute(key, item, arrays) for key, item in vars(value).items()}]}


def _attribute(name: str, value: Any, arrays: dict[str, np.ndarray]) -> Any:
    try:
        return _encode(value, arrays, name.strip("_"))
    except ValueError:
        if name not in _FOR_FITTING:
            raise
        return _encode(Unsaved(type(value).__name__), arrays, name)


def _decode(tree: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(tree, list):
        return [_decode(item, arrays) for item in tree]
    match tree:
        case {"tuple": items}:
            return tuple(_decode(items, arrays))
        case {"dict": pairs}:
            return dict(_decode(pairs, arrays))
        case {"dtype": code}:
            return np.dtype(code)
        case {"frame": parts}:
            return pd.DataFrame(*_decode(parts, arrays))
        case {"objects": items}:
            return np.array(_decode(items, arrays), dtype=object)
        case {"array": key}:
            return arrays[key]
        case {"object": [name, attributes]}:
            instance = object.__new__(_class(name))
            # A parameter that is newer than the file takes its default.
            parameters = inspect.signature(type(instance)).parameters.values()
            vars(instance).update({p.name: p.default for p in parameters if p.default is not p.empty})
            vars(instance).update({key: _decode(item, arrays) for key, item in attributes.items()})
            return instance
    return tree


def _checksum(tree: str, arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256(tree.encode())
    for key in sorted(arrays):
        digest.update(f"{key} {arrays[key].dtype.str} {arrays[key].shape}".encode())
        digest.update(arrays[key].tobytes())
    return digest.hexdigest()


def save_model(model: Any, path: str | PathLike[str]) -> None:
    """Write a fitted `SVDD`, `TunedSVDD`, `CalibratedSVDD` or report model, or a `Pipeline` that ends in one.

    The file holds training rows, since support vectors are training rows. It is written whole or not at all.
    """
    last = model.steps[-1][1] if hasattr(model, "steps") else model
    if type(last).__name__ not in _MODELS:
        raise ValueError(f"A model file holds one of {', '.join(_MODELS)}, not a {type(last).__name__}.")
    check_is_fitted(last)
    arrays: dict[str, Any] = {}
    tree = json.dumps(_encode(model, arrays, "class"))
    arrays.update(format_version=FORMAT_VERSION, model=tree.encode(), checksum=_checksum(tree, arrays))
    with atomic(Path(path)) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def load_model(path: str | PathLike[str]) -> Any:
    """Read a model that `save_model` or `svdd report` wrote. It gives the scores that the original gave."""
    with Path(path).open("rb") as file:
        try:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_BYTES:
                raise MemoryError
            file.seek(0)
            with np.load(file, allow_pickle=False) as archive:
                version = int(archive["format_version"])
                if version <= FORMAT_VERSION:
                    arrays = {key: archive[key] for key in archive.files if key.startswith("array_")}
                    tree = archive["model"].item().decode()
                    if version < 1 or archive["checksum"].item() != _checksum(tree, arrays):
                        raise ValueError("The checksum differs.")
                    return _decode(json.loads(tree), arrays)
        except MemoryError as error:
            raise ValueError(
                f"{path} is damaged, or beyond the {MAX_BYTES // 10**9} GB limit for a model."
            ) from error
        except (zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, ValueError, TypeError,
                AttributeError, RuntimeError) as error:  # fmt: skip
            raise ValueError(
                f"{path} is damaged, or is not an svddlib model file. Copy it again, or fit and save anew."
            ) from error
    raise ValueError(
        f"{path} was saved by a newer svddlib: it has format version {version}, and this release reads up to "
        f"{FORMAT_VERSION}. Upgrade svddlib."
    )
