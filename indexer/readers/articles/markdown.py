"""Markdown, with the extensions of documentation sites: front matter, anchors, ::: blocks, shortcodes and MDX."""

import re
import tomllib
from pathlib import Path

import yaml
from lxml import html
from markdown_it import MarkdownIt
from markdown_it.token import Token

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.languages.scripts import one_line
from taiyaku.indexer.readers.articles.formats import Fields
from taiyaku.indexer.readers.articles.layout import join_lines
from taiyaku.indexer.readers.records import MAX_DOCUMENT, recognise
from taiyaku.indexer.readers.text import whole_text

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?)^\1[ \t]*$", re.DOTALL | re.MULTILINE)
FIELD = re.compile(r"""\s*(?:#.*\n\s*)*["']?[\w-]+["']?\s*[:=]""")  # Without one, --- is a rule across the page.
# Hugo's {{< name >}} and {{% name %}}, and Liquid's {% name %}.
SHORTCODE = re.compile(r"\{\{<[^{}]*>\}\}|\{\{%[^{}]*%\}\}|\{%[^{}]*%\}")
SHOWN_TEXT = re.compile(r'\btext="([^"]*)"|glossary_tooltip\s+term_id="([^"]*)"\s*[>%]')
CODE_SHORTCODE = re.compile(
    r"\{(?:\{[<%]|%)\s*(highlight|mermaid|comment)\b.{0,20000}?(?:/|end)\1\s*[>%]\}\}?", re.DOTALL
)
# Fences with their titles: ::: tip Title, :::note[Title], !!! note "Title", and GitHub's > [!NOTE].
FENCE = re.compile(r"^[ \t]*:{3,}[ \t]*(?:\{[^}\n]*\}|[\w-]+)?[ \t\[]*(.*?)\]?[ \t]*$", re.MULTILINE)
ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?|===) *[\w-]* *(?:\"(.*)\")?\n((?:\n|    .*\n?)*)", re.MULTILINE)
ALERT = re.compile(r"(?<=> )\[![A-Z]+\]")
MODULE_LINES = re.compile(
    r"""^(?:import\s[^"'\n]*["'].*|import \{[^}]*\}.*|export (?:const|default|function) .*(?:\n.+)*)$""", re.MULTILINE
)
# {#anchor}, {.class}, {: attributes}, MDX comments, and the marks of footnotes.
ATTRIBUTES = re.compile(r"\{[#.:][^{}\n]*\}|\{/\*[^{}]*\*/\}|\[\^[\w-]+\]:?")
COMPONENT = re.compile(r"</?[A-Z][a-z]\w*(?:\s(?:[^<>{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)?/?>")
CODE_SPAN = re.compile(r"(`+[^`\n]+`+)")
SOFT_BREAK = "\0"


def read_markdown(path: Path, encoding: str | None) -> Fields:
    matter, body = _front_matter(path, whole_text(path, encoding, MAX_DOCUMENT))
    blocks = PARSER.parse(_without_extensions(body))
    paragraphs = list(filter(None, map(_text, blocks)))
    fields: Fields = {field: matter[name] for field, name in recognise(tuple(matter)).items() if field != "text"}
    lists = [value for name, value in matter.items() if "categories" in recognise((name,))]
    fields["categories"] = [label for value in lists for label in _labels(value)]
    if paragraphs and blocks[0].type == "heading_open" and fields.get("title") in (None, paragraphs[0]):
        fields["title"] = paragraphs.pop(0)
    return fields | {"text": "\n".join(paragraphs)}


def _labels(value: object) -> list[object]:
    if isinstance(value, str):
        return list(re.split("[,、;]", value))
    return value if isinstance(value, list) else [value]


def _front_matter(path: Path, source: str) -> tuple[Fields, str]:
    found = FRONT_MATTER.match(source)
    if not found or not FIELD.match(found[2]):
        return {}, source
    try:
        matter = yaml.safe_load(found[2]) if found[1] == "---" else tomllib.loads(found[2])
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", -1) + 2
        problem = getattr(error, "problem", error)
        raise InputError(f"{path}, line {line}: the front matter cannot be read ({problem})") from None
    if not isinstance(matter, dict):
        return {}, source
    return {str(name): value for name, value in matter.items()}, source[found.end() :]


def _without_extensions(body: str) -> str:
    body = CODE_SHORTCODE.sub("", body)
    body = MODULE_LINES.sub("", body)
    body = FENCE.sub(r"\n\1\n", body)
    body = ADMONITION.sub(lambda found: f"{found[1] or ''}\n\n{re.sub('(?m)^    ', '', found[2])}", body)
    pieces = CODE_SPAN.split(body)
    pieces[::2] = map(_without_marks, pieces[::2])
    return "".join(pieces)


def _without_marks(prose: str) -> str:
    prose = SHORTCODE.sub(_shown_text, prose)
    for mark in (ATTRIBUTES, ALERT, COMPONENT):
        prose = mark.sub("", prose)
    return prose


def _shown_text(shortcode: re.Match[str]) -> str:
    shown = SHOWN_TEXT.search(shortcode[0])
    return (shown[1] or shown[2] or "") if shown else ""


def _text(block: Token) -> str:
    if block.type == "html_block":
        element = html.fragment_fromstring(block.content, create_parent="div")
        return one_line("".join(element.xpath(".//text()[not(ancestor::script or ancestor::style or ancestor::rt)]")))
    parts = []
    is_ruby = False
    for part in block.children or ():
        if part.type == "html_inline":
            is_ruby = part.content in ("<rt>", "<rp>")
            parts.append("\n" if part.content.startswith("<br") else "")
        elif part.type in ("text", "code_inline") and not is_ruby:
            parts.append(part.content)
        else:
            parts.append({"softbreak": SOFT_BREAK, "hardbreak": "\n"}.get(part.type, ""))
    return join_lines("".join(parts).split(SOFT_BREAK)).strip()
