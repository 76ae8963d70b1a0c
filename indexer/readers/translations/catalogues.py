"""The messages of programs: gettext, Java properties, JSON, YAML, and Android's and Apple's strings."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from taiyaku.indexer.errors import InputError, Unreadable
from taiyaku.indexer.languages.scripts import JAPANESE_SCRIPT, one_line
from taiyaku.indexer.readers.markup import language_code
from taiyaku.indexer.readers.text import MAX_LINE, whole_text

if TYPE_CHECKING:
    from lxml import etree

Messages = Iterator[tuple[str, str]]  # Each with its key.

# printf's and Qt's, Python's, Ruby's, and those in braces. The mark that takes their place is in no term.
PLACEHOLDER = re.compile(
    r"%(?:\d+\$|\(\w+\))?[-+#0]*[\d*]*(?:\.[\d*]+)?(?:hh?|ll?|z)?[sdiufgxXcp@]|%L?\d+|[%$]?\{\{[^{}]*\}\}|[%$]?\{[\w.:,!# ]*\}"
    r"|\$\w+\$|\$t\([^()]*\)"
)
PLURAL = re.compile(r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,.*?\bother\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\}")
LINE_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
TAG = re.compile(r"</?[A-Za-z\d][^<>]*>")
ACCESS_KEY = re.compile(r"\s?[(（][_&~]\w[)）]")
ACCESS_MARK = re.compile(r"^([^_&]*)(?:&(?!\w+;)|(?<![^\W_]_)_)(?=[A-Za-z])([^_&]*)$")
APPLE_ENTRY = re.compile(r'/\*.*?\*/|//[^\n]*|("(?:[^"\\]|\\.)*"|[\w.]+)\s*=\s*"((?:[^"\\]|\\.)*)"\s*;|(\S)', re.DOTALL)
ESCAPE = re.compile(r"\\(?:[uU]([0-9a-fA-F]{4})|(.))")
NOTES = ("description", "comment", "placeholders", "context")
MAX_DEPTH = 32


def plain_message(message: str) -> str:
    """What a user of the program would read."""
    text = PLURAL.sub(lambda found: found[1].replace("#", "{}"), message)
    text = PLACEHOLDER.sub("…", ACCESS_KEY.sub("", text))
    text = TAG.sub("", LINE_BREAK.sub(" ", text))
    # An underscore within a word marks an access key in Cop_y, but not in user_id or in Japanese.
    if not JAPANESE_SCRIPT.search(text) and ("&" in text or text[:1].isupper() or text.startswith("_")):
        text = ACCESS_MARK.sub(r"\1\2", text)
    return one_line(html.unescape(text))


def read_gettext(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Japanese and English. A fuzzy translation is a machine's guess, so it counts as none."""
    import polib

    try:
        if path.suffix.lower() == ".mo":
            catalogue: polib.MOFile | polib.POFile = polib.mofile(str(path))
        else:
            catalogue = polib.pofile(whole_text(path, encoding, MAX_LINE) + "\n")
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: the catalogue cannot be read ({error})") from None
    language = language_code(catalogue.metadata.get("Language", ""))
    if language not in ("ja", "en", ""):
        raise Unreadable(f"{path}: its language is {language}, not ja or en")
    for entry in catalogue:
        if not entry.obsolete:
            translation = "" if getattr(entry, "fuzzy", False) else entry.msgstr or entry.msgstr_plural.get(0, "")
            sides = plain_message(translation), plain_message(entry.msgid)
            yield (sides[1], sides[0]) if language == "en" else sides


def read_properties(path: Path, encoding: str | None) -> Messages:
    import javaproperties

    try:
        yield from javaproperties.loads(whole_text(path, encoding, MAX_LINE)).items()
    except ValueError as error:
        raise InputError(f"{path}: the properties cannot be read ({error})") from None


def read_json(path: Path, encoding: str | None) -> Messages:
    try:
        return _tree(path, msgspec.json.decode(whole_text(path, encoding, MAX_LINE)))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Unreadable(f"{path}: this is not one JSON object of messages ({error})") from None


def read_yaml(path: Path, encoding: str | None) -> Messages:
    import yaml

    try:
        # The base loader keeps the key `no` and the message `Yes` as text.
        return _tree(path, yaml.load(whole_text(path, encoding, MAX_LINE), yaml.CBaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise Unreadable(f"{path}, line {line}: the YAML cannot be read ({getattr(error, 'problem', error)})") from None


def _tree(path: Path, tree: object) -> Messages:
    if not isinstance(tree, dict):
        raise Unreadable(f"{path}: it holds no keys with messages")
    if len(tree) == 1 and language_code(name := next(iter(tree))) in ("ja", "en"):  # As Rails has it.
        tree = tree[name]
    return _leaves(tree, (), set())


def _leaves(node: object, keys: tuple[str, ...], seen: set[int]) -> Messages:
    """`seen` keeps YAML's aliases from repeating a branch without end."""
    if isinstance(node, str):
        yield ".".join(keys), node
    elif isinstance(node, dict | list) and id(node) not in seen and len(keys) < MAX_DEPTH:
        seen.add(id(node))
        is_annotated = isinstance(node, dict) and ("message" in node or "defaultMessage" in node)
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            if not str(key).startswith("@") and not (is_annotated and key in NOTES):
                yield from _leaves(child, (*keys, str(key)), seen)


def read_apple(path: Path, encoding: str | None) -> Messages:
    source = whole_text(path, encoding, MAX_LINE)
    for found in APPLE_ENTRY.finditer(source):
        if found[3]:
            line = source.count("\n", 0, found.start()) + 1
            raise InputError(f'{path}, line {line}: an entry looks like "key" = "message";')
        if found[1]:
            yield found[1].strip('"'), _unescaped(found[2])


def read_android(root: etree._Element) -> Messages:
    for resource in root:
        if resource.tag in ("string", "plurals", "string-array") and resource.get("translatable") != "false":
            for place, item in enumerate([resource] if resource.tag == "string" else resource):
                text = "".join(map(str, item.itertext())).strip()
                if not text.startswith("@"):  # A reference to another resource.
                    key = resource.get("name", "") + (f".{item.get('quantity', place)}" * (item is not resource))
                    yield key, _unescaped(re.sub(r'(?<!\\)"', "", text))


def _unescaped(text: str) -> str:
    plain = ESCAPE.sub(
        lambda found: chr(int(found[1], 16)) if found[1] else " " if found[2] in "nrt" else found[2], text
    )
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # An emoji is escaped as two halves.
