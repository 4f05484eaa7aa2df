"""The list of detectors."""

from detection.detectors import published

DETECTORS = {detector.name: detector for detector in published.DETECTORS}
DEFAULT = "published"
