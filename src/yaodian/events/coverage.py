"""How well a passage speaks for all of its event's posts."""

import numpy as np

from yaodian.events.labels import subdivided
from yaodian.events.vectors import Rows
from yaodian.kernels import Doubles, Ints, Keys


def coverage(passages: Rows, events: Ints, posts: Keys) -> Doubles:
    """`events` and `posts` say whose each passage is. An event's posts are numbered from 0.

    The score is the passage's cosine with what the posts have in common, times the root of how much
    of it the other posts repeat. In that cosine a word weighs as the pairs of posts that share it,
    so the subject outweighs an episode that a few dwell on, and a post cannot vouch for itself.
    """
    passage = passages.row
    word = subdivided(events[passage], passages.column)
    uses = np.unique(subdivided(word, posts[passage]), return_index=True)[1]
    others = np.bincount(word[uses]) - 1
    common = others * (others + 1) * np.bincount(word, passages.value) / np.bincount(word)
    event_of, last_post = np.zeros(len(common), np.int32), np.ones(events.max() + 1, np.int64)
    event_of[word] = events[passage]
    np.maximum.at(last_post, events, posts)
    norm = np.sqrt(np.bincount(event_of, common**2, len(last_post)))
    product = np.bincount(passage, passages.value * common[word], passages.height)
    repeated = np.bincount(passage, passages.value**2 * others[word], passages.height)
    return np.asarray(product / norm[events].clip(min=1e-9) * np.sqrt(repeated / last_post[events]))
