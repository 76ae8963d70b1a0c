"""taiyaku's Python API: one call for each command. docs/python.md describes them."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, which keeps `--help` and `status` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
