"""The default method: a small supervised ranker over phrases.

`candidates` lists the phrases and makes a cheap first cut, `features` describes those that are
left, `trees` scores them, and `nesting` keeps one form of each name.
"""
