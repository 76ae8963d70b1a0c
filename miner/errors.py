"""The errors that the API raises."""

from taiyaku.indexer.errors import InputError, TaiyakuError, WorkspaceError

__all__ = ["InputError", "TaiyakuError", "WorkspaceError"]
