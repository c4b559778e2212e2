"""Technology news, classes and topics."""

from yaodian.categories.classifier import Classifier
from yaodian.categories.labels import is_tech_label
from yaodian.categories.results import Alternative, Evidence, Prediction, TechVerdict
from yaodian.categories.tech import TechDetector
from yaodian.categories.topics import Topic, find_topics

__all__ = [
    "Alternative",
    "Classifier",
    "Evidence",
    "Prediction",
    "TechDetector",
    "TechVerdict",
    "Topic",
    "find_topics",
    "is_tech_label",
]
