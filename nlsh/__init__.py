"""A natural-language shell for files."""

__version__ = "0.1.0"
