"""The command line: it turns arguments into calls and results into output, and nothing more."""

from yaodian.cli.app import main

__all__ = ["main"]
