"""The extensions of aligned material, apart from its readers, which are slow to load."""

XML = (".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".xml")
GETTEXT = (".po", ".mo")
MESSAGES = (".properties", ".json", ".arb", ".yaml", ".yml", ".strings")
KINDS = (*XML, *GETTEXT, *MESSAGES)
