"""One language's trained ranker: how it shortlists and scores, and how it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from yaodian.kernels import Bools, Doubles, Floats, Keys
from yaodian.keywords.ranker.candidates import Candidates
from yaodian.keywords.ranker.features import COLUMN, FEATURES, Described, Shortlist, describe
from yaodian.keywords.ranker.firstcut import CUT_CELLS, CUT_TABLES, Cells, cut_cells, cut_scores
from yaodian.keywords.ranker.implied import ImpliedTags
from yaodian.keywords.ranker.tables import Table
from yaodian.keywords.ranker.trees import DEPTH, Trees, log_odds
from yaodian.keywords.selection import best_first
from yaodian.text.tags import STANDS_ALONE

# The trees start from these log-odds, about the share of shortlisted phrases that are tags.
BASE_ODDS = -3.0
# Shortlisted phrases are compared in pairs, so their number in one document needs a bound.
LONGEST_SHORTLIST = 2000
_TABLE_COLUMNS = {"news": 3, "tagged": 1, "record": 2, "own": 2}


@dataclass(frozen=True, eq=False)
class LanguageModel:
    shortlist_size: int
    cut: Floats  # the first cut's weights
    news: Table  # how phrases behave in unlabelled news
    tagged: Table  # how many documents have had each phrase as a tag
    record: Table  # see `record_table`
    own: Table  # the same for the user's documents, beyond what the built-in model expects
    trees: Trees
    implied: ImpliedTags = field(default_factory=ImpliedTags)

    def cells(self, candidates: Candidates) -> Cells:
        analysis, phrases = candidates.analysis, candidates.phrases
        times_tagged = self.tagged.look_up(phrases.key).ravel()
        return cut_cells(analysis.tokens, analysis.idf, analysis.doc_token, phrases, times_tagged)

    def shortlist(self, candidates: Candidates, wanted: Bools) -> Shortlist:
        """The best phrases by the first cut, in the wanted documents only."""
        analysis, phrases = candidates.analysis, candidates.phrases
        score = cut_scores(self.cells(candidates), self.cut)
        limits = wanted * np.int64(self.shortlist_size)
        listed, doc_listed = best_first(np.exp(score), phrases.doc_phrase, limits)
        if (analysis.flags & STANDS_ALONE).any():
            # The tags of the user's own list are scored, however little the first cut likes them.
            kept = analysis.flags[phrases.first[phrases.first_mention]] & STANDS_ALONE != 0
            kept[listed] = True
            limits = wanted * np.int64(LONGEST_SHORTLIST)
            listed, doc_listed = best_first(np.exp(score) * kept, phrases.doc_phrase, limits)
        return Shortlist(listed, doc_listed, score[listed])

    def describe(self, candidates: Candidates, shortlist: Shortlist) -> Described:
        described = describe(candidates, shortlist)
        self.remember(described.features, described.role_keys)
        return described

    def remember(self, features: Floats, role_keys: Keys) -> None:
        """Fill in the features that come from this model's tables."""
        keys, records = role_keys[:, 0], self.record.look_up(role_keys)
        for first, values in (
            ("news_documents", self.news.look_up(keys)),
            ("phrase_record", records[:, :, 0]),
            ("phrase_trials", records[:, 0, 1:]),
            ("times_tagged", self.tagged.look_up(keys)),
            ("own_record", self.own.look_up(keys)),
        ):
            features[:, COLUMN[first] : COLUMN[first] + values.shape[1]] = values

    def odds(self, features: Floats) -> Doubles:
        return BASE_ODDS + log_odds(self.trees, features) + features[:, COLUMN["own_record"]]

    def pack(self) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
        arrays = {"cut": self.cut, **{f"trees.{n}": a for n, a in self.trees._asdict().items()}}
        for name in _TABLE_COLUMNS:
            table = getattr(self, name)
            arrays |= {f"{name}.keys": table.keys, f"{name}.values": table.values}
        return arrays, {"shortlist_size": self.shortlist_size, "implied": self.implied.rules}

    @classmethod
    def unpack(cls, arrays: Mapping[str, NDArray[Any]], settings: Mapping[str, Any]) -> Self:
        """Raises ValueError for shapes that would send a kernel out of bounds."""

        def part(name: str, dtype: type, *shape: int) -> NDArray[Any]:
            return arrays[name].astype(dtype, casting="no").reshape(shape)

        count = len(arrays["trees.leaf"])
        trees = Trees(
            part("trees.feature", np.int32, count, DEPTH),
            part("trees.low", np.float32, count, DEPTH),
            part("trees.high", np.float32, count, DEPTH),
            part("trees.leaf", np.float32, count, 1 << DEPTH),
        )
        size = int(settings["shortlist_size"])
        knows_features = np.isin(trees.feature, range(len(FEATURES))).all()
        if not (knows_features and 0 < size <= LONGEST_SHORTLIST):
            raise ValueError("a tree or the shortlist is out of range")
        tables = {}
        for name, columns in _TABLE_COLUMNS.items():
            keys = part(f"{name}.keys", np.int64, -1)
            tables[name] = Table(keys, part(f"{name}.values", np.float16, len(keys), columns))
        cut = part("cut", np.float32, CUT_TABLES, CUT_CELLS)
        return cls(size, cut, trees=trees, implied=ImpliedTags(settings["implied"]), **tables)
