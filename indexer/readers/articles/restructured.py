"""reStructuredText, as Sphinx projects write it."""

import re
from pathlib import Path

from docutils import nodes
from docutils.core import publish_doctree

from taiyaku.indexer.readers.articles.formats import Fields
from taiyaku.indexer.readers.articles.layout import join_lines
from taiyaku.indexer.readers.records import MAX_DOCUMENT
from taiyaku.indexer.readers.text import whole_text

SETTINGS = {
    "file_insertion_enabled": False,  # `include` would read any file.
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "line_length_limit": MAX_DOCUMENT,
}
# Docutils knows neither Sphinx's roles nor its directives, and would drop their text.
ROLE = re.compile(r"(?::[\w-]+)+:`~?([^`<]+?)(?:\s*<[^`]*>)?`")
DIRECTIVE = re.compile(r"^(\s*\.\. )([\w:-]+)::(.*)$", re.MULTILINE)
WITHOUT_PROSE = (
    "code",
    "code-block",
    "sourcecode",
    "literalinclude",
    "toctree",
    "math",
    "highlight",
    "index",
    "graphviz",
)
KNOWN = "note warning tip hint important caution danger attention error admonition table list-table csv-table figure image raw include".split()
PROSE = (nodes.paragraph, nodes.title, nodes.subtitle, nodes.term, nodes.caption, nodes.line)


def read_rst(path: Path, encoding: str | None) -> Fields:
    source = ROLE.sub(r"\1", whole_text(path, encoding, MAX_DOCUMENT))
    tree = publish_doctree(DIRECTIVE.sub(_as_container, source), settings_overrides=SETTINGS)
    for unwanted in list(tree.findall(lambda node: isinstance(node, nodes.system_message | nodes.footnote_reference))):
        unwanted.parent.remove(unwanted)
    paragraphs = [join_lines(node.astext().split("\n")) for node in tree.findall(lambda node: isinstance(node, PROSE))]
    has_title = tree.next_node(lambda node: isinstance(node, PROSE)).__class__ is nodes.title
    return {"title": paragraphs.pop(0) if has_title else "", "text": "\n".join(paragraphs)}


def _as_container(directive: re.Match[str]) -> str:
    return directive[0] if directive[2] in (*KNOWN, *WITHOUT_PROSE) else f"{directive[1]}container::\n"
