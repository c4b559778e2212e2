"""Cut a collection's span of time into hours, days, weeks, months or years."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

MOST_PERIODS = 100
# A small collection gets fewer periods, so that the charts show more than ones and zeros.
DOCUMENTS_PER_PERIOD, ALWAYS_ALLOWED_PERIODS = 4, 14
# The latest periods that together hold this share of the documents count as recent.
RECENT_SHARE = 0.25
# Up to this share of the documents at either end may lie too far out to be charted.
STRAY_SHARE = 0.02
_UNITS = {"hour": "h", "day": "D", "week": "W", "month": "M", "year": "Y"}
# NumPy's weeks begin on a Thursday, as 1970 did.
_MONDAY_TO_THURSDAY = np.timedelta64(3, "D")
_EPOCH = datetime.fromisoformat("1970-01-01T00:00Z")
NO_PERIOD = -1

Clock = NDArray[np.datetime64]


@dataclass(frozen=True)
class Periods:
    unit: str
    starts: list[str]
    of_document: NDArray[np.int64]

    def series(self, positions: Iterable[int]) -> list[int]:
        """How many of these documents each period has."""
        own = self.of_document[np.fromiter(positions, np.int64)]
        counts: list[int] = np.bincount(own[own != NO_PERIOD], minlength=len(self.starts)).tolist()
        return counts

    @property
    def counts(self) -> list[int]:
        return self.series(range(len(self.of_document)))

    @property
    def recent(self) -> int:
        """The first recent period. The very first period never is one."""
        running = np.cumsum(self.counts)
        return max(1, int(running.searchsorted((1 - RECENT_SHARE) * running[-1], "right")))

    def to_record(self) -> dict[str, Any]:
        return {
            "unit": self.unit,
            "starts": self.starts,
            "counts": self.counts,
            "recent": self.recent,
            "uncharted": int((self.of_document == NO_PERIOD).sum()),
        }


def find_periods(times: Sequence[datetime | None]) -> Periods | None:
    """The finest unit that gives few enough periods; None if there would be only one."""
    timed = np.flatnonzero([time is not None for time in times])
    if len(timed) < 2:
        return None
    clock = _on_one_clock([time for time in times if time])
    near = _without_strays(clock)
    timed, clock = timed[near], clock[near]
    only_dates = bool((clock == clock.astype("M8[D]")).all())
    most = np.clip(len(clock) // DOCUMENTS_PER_PERIOD, ALWAYS_ALLOWED_PERIODS, MOST_PERIODS)
    for unit in list(_UNITS)[only_dates:]:
        shift = _MONDAY_TO_THURSDAY * (unit == "week")
        floors = (clock + shift).astype(f"M8[{_UNITS[unit]}]")
        starts = np.arange(floors.min(), floors.max() + 1)
        if len(starts) <= most:
            break
    else:
        starts = np.unique(floors)[-MOST_PERIODS:]
    if len(starts) < 2:
        return None
    of_document = np.full(len(times), NO_PERIOD)
    of_document[timed] = starts.searchsorted(floors, "right") - 1
    names = np.datetime_as_string(starts.astype("M8[m]") - shift).tolist()
    return Periods(unit, names, of_document)


def _on_one_clock(times: Sequence[datetime]) -> Clock:
    """The times as the commonest zone among them reads them."""
    offset = Counter(time.utcoffset() or timedelta() for time in times).most_common(1)[0][0]
    minute = timedelta(minutes=1)
    return np.array([(time - _EPOCH + offset) // minute for time in times], "M8[m]")


def _without_strays(clock: Clock) -> NDArray[np.bool_]:
    """A pinned post from years ago, or a date of 1970, must not squeeze the rest into one bar."""
    strays = max(int(STRAY_SHARE * len(clock)), len(clock) >= 10)
    low, high = np.sort(clock)[[strays, -1 - strays]]
    reach = max(high - low, np.timedelta64(1, "D"))
    near: NDArray[np.bool_] = (clock >= low - reach) & (clock <= high + reach)
    return near
