"""The errors that Yaodian raises on purpose. Each message gives the cause and the remedy."""


class YaodianError(Exception):
    """Something that the user can put right."""


class InputError(YaodianError, ValueError):
    """A file, a row or a document cannot be used."""


class LimitError(InputError):
    """An input is past one of the stated limits."""


class OptionError(YaodianError, ValueError):
    """An option has a value that makes no sense, alone or beside another."""


class ModelError(YaodianError):
    """A model or library file is damaged, foreign, of another kind or too new."""
