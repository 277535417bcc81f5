"""The share of a ball that a description accepts, however small."""

from svddlib.volume.estimate import RegionNotFoundError, VolumeEstimate, log_volume_fraction

__all__ = ["RegionNotFoundError", "VolumeEstimate", "log_volume_fraction"]
