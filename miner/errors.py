"""The errors that the API raises."""

from taiyaku.indexer.errors import EngineError, InputError, TaiyakuError, WorkspaceError

__all__ = ["EngineError", "InputError", "TaiyakuError", "WorkspaceError"]
