"""Posts to a dated list of what happened."""

from yaodian.events.event import Event
from yaodian.events.finding import Order, event_labels, find_events, in_order, post_order
from yaodian.events.paper import Paper
from yaodian.events.standing import StandingTags
from yaodian.events.timeline import seconds_of

__all__ = [
    "Event",
    "Order",
    "Paper",
    "StandingTags",
    "event_labels",
    "find_events",
    "in_order",
    "post_order",
    "seconds_of",
]
