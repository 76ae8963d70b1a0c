"""Failures that a user can put right. The command line prints them without a traceback."""


class TaiyakuError(Exception):
    """The base of every error that taiyaku raises on purpose."""


class InputError(TaiyakuError):
    """A file or an option is wrong."""


class Unreadable(InputError):
    """In a folder, such a file is skipped and named."""


class WrongLanguage(InputError):
    """A source has nothing in the language that it was given for."""


class WorkspaceError(TaiyakuError):
    """The workspace is missing, busy, damaged or not taiyaku's."""


class WorkspaceBusy(WorkspaceError):
    """Another command holds the workspace's lock."""


class EngineError(TaiyakuError):
    """The cluster, or Kibana, is out of reach or refused a request."""


def missing_extra(purpose: str, extra: str) -> InputError:
    return InputError(
        f'{purpose} needs taiyaku\'s `{extra}` extra. In its folder, run pip install ".[{extra}]", or uv sync --extra {extra}'
    )
