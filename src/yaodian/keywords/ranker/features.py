"""What the ranker knows about each shortlisted phrase. `--explain` shows these names."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yaodian.kernels import Chars, Doubles, Floats, Ints, Keys, inner, kernel, wide
from yaodian.keywords.ltwpr import Ltwpr
from yaodian.keywords.phrases import Phrases, find_words
from yaodian.keywords.ranker.candidates import Candidates
from yaodian.keywords.ranker.nesting import nested_pairs
from yaodian.keywords.selection import mentions_of
from yaodian.text.hashing import BASE
from yaodian.text.tags import (
    ADJECTIVE,
    ALL_CAPITALS,
    CAPITAL,
    CLAUSE_END,
    FOREIGN,
    IN_TITLE,
    LATIN,
    NAME,
    NUMBER,
    PARTICIPLE,
    PERSON,
    PLURAL,
    PREPOSITION,
    QUOTE,
    SPACED,
    STOP,
    UNIT,
    USER_WORD,
    VERB,
    VERBAL_NOUN,
)
from yaodian.text.tokens import Tokens

# The parts of a phrase and its surroundings whose record in training is remembered.
ROLES = ("phrase", "first_word", "last_word", "ending", "word_before", "word_after")
FEATURE_GROUPS = {
    "frequency": """count density share_of_top_count tfidf first_word_count last_word_count
        rarest_word_count commonest_word_count""",
    "title": "title_count title_place title_words_share title_coverage",
    "position": "first_place first_body_place first_share last_share spread lead_count",
    "shape": "words characters capitals all_capitals latin foreign plural digits stop_words verbs",
    "part of speech": "first_tag last_tag roughest_tag inner_tag tag_before tag_after",
    "rarity": "first_idf last_idf least_idf greatest_idf",
    "boundaries": """cohesion open_before open_after open_both noun_before noun_after same_before
        same_after quoted listed opens_clause verb_after preposition_before""",
    "longer and shorter forms": """longer_form_count longer_form_lead shorter_form_count
        shorter_form_lead longer_forms""",
    "LTWPR": "ltwpr_best ltwpr_mean ltwpr_last",
    "first cut": "cut_score cut_rank cut_gap tag_rank",
    "kind of text": """text_words title_words text_punctuation text_names text_people text_verbs
        text_capitals text_idf text_numbers""",
    "other news": "news_documents news_repeats news_titles",
    "record as a tag": """phrase_record first_word_record last_word_record ending_record
        word_before_record word_after_record phrase_trials times_tagged""",
    "your own tags": "own_record own_trials",
}
# Model files refer to features by position, so a change here needs a new format version.
FEATURES = tuple(name for names in FEATURE_GROUPS.values() for name in names.split())
COLUMN = {name: column for column, name in enumerate(FEATURES)}
PARTS_OF_SPEECH = [COLUMN[name] for name in FEATURE_GROUPS["part of speech"].split()]
Rows = NDArray[Any]
_ROW = np.dtype([(name, np.float32) for name in FEATURES])
LEAD_TOKENS = 80
# Compounds would double the cost of this feature, and the candidates find them anyway.
_LTWPR = Ltwpr(compound_rounds=0, keep_verbs=False)


class Shortlist(NamedTuple):
    listed: Ints  # phrases, best first in each document
    doc_listed: Ints
    cut_score: Doubles


class Described(NamedTuple):
    features: Floats  # a row for each listed phrase; what a model remembers is still 0
    role_keys: Keys
    inners: Ints
    outers: Ints


def describe(candidates: Candidates, shortlist: Shortlist) -> Described:
    analysis, phrases = candidates.analysis, candidates.phrases
    tokens, (listed, doc_listed, _) = analysis.tokens, shortlist
    rows = np.zeros(len(listed), _ROW)
    words = find_words(analysis, analysis.tag <= NUMBER)
    graph = _LTWPR.graph(analysis)
    word_count, in_title, ltwpr = np.zeros((3, len(analysis.key)), np.float32)
    word_count[words.first] = words.count[words.phrase]
    in_title[words.first] = words.in_title[words.phrase]
    ltwpr[graph.nodes.first] = graph.score[graph.nodes.phrase]
    mention = phrases.shown_mention[listed]
    first, last = phrases.first[mention], phrases.last[mention]
    _describe_text(rows, tokens, analysis.idf, analysis.doc_token, doc_listed)
    _describe_words(rows, tokens, first, last, analysis.idf, word_count, in_title, ltwpr)
    _describe_mentions(rows, tokens, phrases, analysis.doc_token, shortlist)
    inners, outers = nested_pairs(analysis.chars, tokens, phrases, listed, doc_listed)
    _compare_rivals(rows, shortlist, inners, outers)
    role_keys = _role_keys(analysis.chars, tokens, phrases.key[listed], first, last)
    return Described(rows.view(np.float32).reshape(-1, len(FEATURES)), role_keys, inners, outers)


@kernel
def _describe_text(
    rows: Rows, tokens: Tokens, idf: Floats, doc_token: Ints, doc_listed: Ints
) -> None:
    for doc in range(len(doc_token) - 1):
        words = title = names = people = verbs = capitals = numbers = 0
        rarity = 0.0
        for at in range(doc_token[doc], doc_token[doc + 1]):
            tag, flags = tokens.tag[at], tokens.flags[at]
            words += tag < UNIT
            title += tag < UNIT and flags & IN_TITLE != 0
            names += tag <= NAME
            people += tag == PERSON
            verbs += tag == VERB
            capitals += flags & CAPITAL != 0
            numbers += tag == NUMBER
            rarity += idf[at]
        for listed in range(doc_listed[doc], doc_listed[doc + 1]):
            row = rows[listed]
            row.text_words, row.title_words = words, title
            row.text_punctuation = (doc_token[doc + 1] - doc_token[doc] - 2) / words - 1
            row.text_names, row.text_people = names / words, people / words
            row.text_verbs, row.text_capitals = verbs / words, capitals / words
            row.text_idf, row.text_numbers = rarity / words, numbers / words


@kernel
def _describe_words(
    rows: Rows,
    tokens: Tokens,
    firsts: Ints,
    lasts: Ints,
    idf: Floats,
    word_count: Floats,
    in_title: Floats,
    ltwpr: Floats,
) -> None:
    for listed in range(len(rows)):
        row, first, last = rows[listed], firsts[listed], lasts[listed]
        words = last - first + 1
        row.words, row.characters = words, tokens.end[last] - tokens.start[first]
        row.first_tag, row.last_tag = tokens.tag[first], tokens.tag[last]
        row.tag_before, row.tag_after = tokens.tag[first - 1], tokens.tag[last + 1]
        row.inner_tag = tokens.tag[last - 1] if words > 2 else USER_WORD
        row.first_idf, row.last_idf, row.least_idf = idf[first], idf[last], idf[last]
        row.first_word_count, row.last_word_count = word_count[first], word_count[last]
        row.rarest_word_count, row.ltwpr_last = word_count[last], ltwpr[last]
        row.plural = tokens.flags[last] & PLURAL != 0
        for at in range(first, last + 1):
            tag, flags = tokens.tag[at], tokens.flags[at]
            row.roughest_tag = max(row.roughest_tag, tag)
            row.verbs += tag in (VERB, PARTICIPLE)
            row.digits += tag == NUMBER
            row.stop_words += flags & STOP != 0
            row.capitals += (flags & CAPITAL != 0) / words
            row.all_capitals += (flags & ALL_CAPITALS != 0) / words
            row.latin += (flags & LATIN != 0) / words
            row.foreign += (flags & FOREIGN != 0) / words
            row.title_words_share += in_title[at] / words
            row.least_idf, row.greatest_idf = (
                min(row.least_idf, idf[at]),
                max(row.greatest_idf, idf[at]),
            )
            row.rarest_word_count = min(row.rarest_word_count, word_count[at])
            row.commonest_word_count = max(row.commonest_word_count, word_count[at])
            row.ltwpr_best = max(row.ltwpr_best, ltwpr[at])
            row.ltwpr_mean += ltwpr[at] / words


@kernel
def _describe_mentions(
    rows: Rows, tokens: Tokens, phrases: Phrases, doc_token: Ints, shortlist: Shortlist
) -> None:
    shortlisted, doc_listed, _ = shortlist
    mentions, starts = mentions_of(shortlisted, phrases.phrase, phrases.count)
    for doc in range(len(doc_token) - 1):
        opening, size = doc_token[doc], doc_token[doc + 1] - doc_token[doc]
        for listed in range(doc_listed[doc], doc_listed[doc + 1]):
            row, own = (
                rows[listed],
                mentions[starts[listed] : starts[listed] + phrases.count[shortlisted[listed]]],
            )
            row.count, row.density = len(own), len(own) / size
            row.cohesion = len(own) / max(row.rarest_word_count, 1)
            row.tfidf = len(own) * row.greatest_idf
            row.first_place = phrases.first[own[0]] - opening
            row.first_share = row.first_place / size
            row.last_share = (phrases.last[own[-1]] - opening) / size
            row.spread = row.last_share - row.first_share
            row.first_body_place = size
            for mention in own:
                first, last = phrases.first[mention], phrases.last[mention]
                if tokens.flags[first] & IN_TITLE:
                    row.title_count += 1
                    row.title_coverage = row.words / row.title_words
                    row.title_place = (last + 1 - opening) / row.title_words
                else:
                    place = first - opening - row.title_words
                    row.first_body_place = min(row.first_body_place, place)
                    row.lead_count += place < LEAD_TOKENS
                _describe_surroundings(row, tokens, first - 1, last + 1, 1 / len(own))
            row.same_before = _commonest_share(tokens, phrases.first, own, -1)
            row.same_after = _commonest_share(tokens, phrases.last, own, 1)


@inner
def _describe_surroundings(row: Any, tokens: Tokens, before: int, after: int, share: float) -> None:
    tag, key = tokens.tag, tokens.key
    open_before, open_after = _is_break(tokens, before, before + 1), _is_break(tokens, after, after)
    row.open_before += share * open_before
    row.open_after += share * open_after
    row.open_both += share * (open_before and open_after)
    row.noun_before += share * (tag[before] <= ADJECTIVE and not open_before)
    row.noun_after += share * (tag[after] <= VERBAL_NOUN and not open_after)
    row.quoted += share * (tag[before] == QUOTE and tag[after] == QUOTE)
    row.listed += share * (key[before] == ord("、") or key[after] == ord("、"))
    row.opens_clause += share * (tag[before] >= CLAUSE_END)
    row.verb_after += share * (tag[after] == VERB)
    row.preposition_before += share * (tag[before] == PREPOSITION)


@inner
def _is_break(tokens: Tokens, neighbour: int, later: int) -> bool:
    is_gap = tokens.flags[later] & (SPACED | LATIN) == SPACED
    return tokens.tag[neighbour] >= UNIT or tokens.flags[neighbour] & STOP != 0 or is_gap


@inner
def _commonest_share(tokens: Tokens, edge: Ints, mentions: Ints, step: int) -> float:
    """The share of mentions that have one same word beside them: a sign of a fragment."""
    # Boyer and Moore's vote finds a word with a majority, the only kind that matters, in one pass.
    leader = lead = same = 0
    for mention in mentions:
        key = tokens.key[edge[mention] + step]
        leader = leader if lead else key
        lead += 1 if key == leader else -1
    for mention in mentions:
        at = edge[mention] + step
        same += tokens.key[at] == leader and tokens.tag[at] < UNIT
    return same / len(mentions)


@kernel
def _compare_rivals(rows: Rows, shortlist: Shortlist, inners: Ints, outers: Ints) -> None:
    """Each phrase beside the others of its document."""
    _, doc_listed, cut_score = shortlist
    seen_with_tag = np.zeros(NUMBER + 1, np.int32)
    for doc in range(len(doc_listed) - 1):
        rivals = range(doc_listed[doc], doc_listed[doc + 1])
        top_count = top_tfidf = top_ltwpr = np.float32(1e-9)
        for listed in rivals:
            row = rows[listed]
            top_count, top_tfidf = max(top_count, row.count), max(top_tfidf, row.tfidf)
            top_ltwpr = max(top_ltwpr, row.ltwpr_best)
            seen_with_tag[int(row.last_tag)] = 0
        for listed in rivals:
            row = rows[listed]
            row.share_of_top_count = row.count / top_count
            row.tfidf /= top_tfidf
            row.ltwpr_best /= top_ltwpr
            row.ltwpr_mean /= top_ltwpr
            row.ltwpr_last /= top_ltwpr
            row.cut_score, row.cut_rank = cut_score[listed], listed - doc_listed[doc]
            row.cut_gap = cut_score[doc_listed[doc]] - cut_score[listed]
            row.tag_rank = seen_with_tag[int(row.last_tag)]
            seen_with_tag[int(row.last_tag)] += 1
            row.longer_form_lead = row.shorter_form_lead = -10
    for pair in range(len(inners)):
        short, long = rows[inners[pair]], rows[outers[pair]]
        short.longer_forms += 1
        short.longer_form_count = max(short.longer_form_count, long.count / short.count)
        long.shorter_form_count = max(long.shorter_form_count, short.count / long.count)
        short.longer_form_lead = max(short.longer_form_lead, long.cut_score - short.cut_score)
        long.shorter_form_lead = max(long.shorter_form_lead, short.cut_score - long.cut_score)


@kernel
def _role_keys(chars: Chars, tokens: Tokens, phrase_keys: Keys, firsts: Ints, lasts: Ints) -> Keys:
    keys = np.empty((len(firsts), len(ROLES)), np.int64)
    for listed in range(len(firsts)):
        first, last = firsts[listed], lasts[listed]
        ending = wide(chars[tokens.end[last] - 1])
        if tokens.flags[last] & LATIN:
            for at in range(max(tokens.start[last], tokens.end[last] - 3), tokens.end[last] - 1):
                ending = ending * BASE + wide(chars[at])
        parts = (
            tokens.key[first],
            tokens.key[last],
            ending,
            tokens.key[first - 1],
            tokens.key[last + 1],
        )
        keys[listed, 0] = phrase_keys[listed]
        for role in range(1, len(ROLES)):
            # A word that ends a phrase has another record than the same word alone.
            keys[listed, role] = parts[role - 1] * BASE - 2 * role - (role < 4 and first < last)
    return keys
