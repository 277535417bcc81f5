"""Choosing s and C from normal data alone: the sweep, the criteria that judge it, and the estimators."""

from svddlib.selection.consistency import Consistency
from svddlib.selection.criterion import Criterion
from svddlib.selection.csvdd import CSVDD
from svddlib.selection.dsvdd import DSVDD
from svddlib.selection.modified_mean import ModifiedMean
from svddlib.selection.shares import OSVDD, BoundaryShare, SupportShare
from svddlib.selection.uniform import Uniform

__all__ = [
    "CSVDD",
    "DSVDD",
    "OSVDD",
    "BoundaryShare",
    "Consistency",
    "Criterion",
    "ModifiedMean",
    "SupportShare",
    "Uniform",
]
