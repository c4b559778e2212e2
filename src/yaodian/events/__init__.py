"""Posts to a dated list of what happened."""

from yaodian.events.event import Event
from yaodian.events.finding import Order, event_labels, find_events, in_order, post_order
from yaodian.events.paper import Paper

__all__ = [
    "Event",
    "Order",
    "Paper",
    "event_labels",
    "find_events",
    "in_order",
    "post_order",
]
