"""Japanese-Chinese pairs that someone has marked right or wrong."""

from collections.abc import Iterator
from pathlib import Path

from taiyaku.indexer.errors import InputError
from taiyaku.indexer.readers.headers import find_header, plain_name
from taiyaku.indexer.readers.tables import table_rows

LABEL_NAMES = ("label", "right", "correct", "status", "ラベル", "正誤", "判定")
ANSWERS = dict.fromkeys("1 +1 yes y true ok right correct accepted ○ 〇 ◯ 正".split(), True)
ANSWERS |= dict.fromkeys("0 -1 no n false ng wrong incorrect rejected × x 誤".split(), False)


def read_labels(path: Path, encoding: str | None = None) -> Iterator[tuple[str, str, bool]]:
    """Without a header, the columns are Japanese, Chinese and the label. A row without a label is not yet judged."""
    rows = list(table_rows(path, encoding))
    start, found = find_header([cells for _, cells in rows], ("ja", "zh"), {"label": LABEL_NAMES})
    if found and "label" not in found:
        raise InputError(f'{path}, line {rows[start - 1][0]}: there is no column "label"')
    columns = [found[name] for name in ("ja", "zh", "label")] if found else range(3)
    for line, cells in rows[start:]:
        ja, zh, label = (cells[column] if column < len(cells) else "" for column in columns)
        answer = ANSWERS.get(label if label == "-1" else plain_name(label))
        if not ja or not zh or (answer is None and (label or not found)):
            raise InputError(f"{path}, line {line}: a row has a Japanese term, a Chinese term, and yes or no")
        if answer is not None:
            yield ja, zh, answer
