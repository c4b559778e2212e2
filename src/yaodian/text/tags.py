"""What a character or a token is. Plain integers, because kernels compile them in as constants."""

# Parts of speech, in an order that makes the useful groups ranges.
USER_WORD = 0
WORK = 1  # a title in 《》
PERSON = 2
PLACE = 3
ORGANISATION = 4
NAME = 5
NEW_WORD = 6  # not in the dictionary; mostly names and jargon
NOUN = 7
VERBAL_NOUN = 8
ADJECTIVE = 9
PARTICIPLE = 10
VERB = 11
IDIOM = 12
ADVERB = 13
TIME = 14
PRONOUN = 15
PREPOSITION = 16
PARTICLE = 17
MEASURE = 18
NUMBER = 19
# Punctuation. These are kinds of character too.
UNIT = 20  # % ‰ ° ™
LINK = 21  # a hyphen or · with no space round it
PAUSE = 22  # 、 colons, dashes, symbols
QUOTE = 23  # quotation marks and brackets
CLAUSE_END = 24
SENTENCE_END = 25
LINE_END = 26
TAG_COUNT = 27

# The other kinds of character.
SPACE = 27
INVISIBLE = 28
HAN = 29
DIGIT = 30
LOWER = 31  # any letter that is neither Han nor a capital
UPPER = 32

TAG_NAMES = (
    "user word", "work", "person", "place", "organisation", "name", "new word", "noun",
    "verbal noun", "adjective", "participle", "verb", "idiom", "adverb", "time", "pronoun",
    "preposition", "particle", "measure", "number", "unit", "link", "pause", "quote",
    "clause end", "sentence end", "line end",
)  # fmt: skip

# A token's flags.
STOP = 1
IN_TITLE = 2
SPACED = 4  # white space comes before it
LATIN = 8  # ends in a letter or digit, not a Han character
CAPITAL = 16
ALL_CAPITALS = 32
PLURAL = 64
FOREIGN = 128  # written with the characters that spell foreign names
USER_STOP = 256
STANDS_ALONE = 512  # no phrase may take it in
