"""Documents, saved as people save them."""

import csv
import html
import json
import textwrap

import docx
import openpyxl
import pyarrow.parquet
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.platypus import Paragraph, SimpleDocTemplate

FIELDS = ("id", "title", "text", "date", "categories")
PAGE = """<!doctype html><html><head><title>{title} | The Daily Example</title>
<meta property="article:published_time" content="{date}T09:00:00+09:00"></head>
<body><nav><a href="/">Home</a> <a href="/world">World</a></nav>
<article><h1>{title}</h1>{body}</article><footer>Copyright 2019 The Daily Example</footer><script>track()</script></body></html>"""


def as_text(path, record, encoding="utf-8"):
    path.write_text(f"{record['title']}\n\n{record['text']}\n", encoding=encoding)


def as_wrapped_text(path, record):
    width = 72 if record["text"].isascii() else 36
    lines = [
        line
        for part in record["text"].split("\n")
        for line in [*textwrap.wrap(part, width, break_on_hyphens=False), ""]
    ]
    path.write_text("\n".join([record["title"], "", *lines]), encoding="utf-8")


def as_markdown(path, record):
    title, body = json.dumps(record["title"], ensure_ascii=False), record["text"].replace("\n", "\n\n")
    path.write_text(f"---\ntitle: {title}\ndate: {record['date']}\n---\n\n{body}\n", encoding="utf-8")


def as_html(path, record):
    body = "".join(f"<p>{html.escape(part)}</p>" for part in record["text"].split("\n"))
    path.write_text(PAGE.format(title=html.escape(record["title"]), date=record["date"], body=body), encoding="utf-8")


def as_docx(path, record):
    document = docx.Document()
    document.add_heading(record["title"])
    for part in record["text"].split("\n"):
        document.add_paragraph(part)
    document.save(path)


def as_pdf(path, record):
    registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    font = {"fontName": "Helvetica"} if record["text"].isascii() else {"fontName": "HeiseiMin-W3", "wordWrap": "CJK"}
    styles = [ParagraphStyle("title", fontSize=13, leading=24, **font), ParagraphStyle("body", **font)]
    parts = [record["title"], *record["text"].split("\n")]
    SimpleDocTemplate(str(path)).build([Paragraph(html.escape(part), styles[bool(n)]) for n, part in enumerate(parts)])


SAVERS = {
    ".txt": as_text,
    ".text": as_wrapped_text,
    ".md": as_markdown,
    ".html": as_html,
    ".docx": as_docx,
    ".pdf": as_pdf,
}


def as_folder(root, records, suffixes=tuple(SAVERS)):
    """A folder a category. Where the file cannot hold the date, its name does."""
    for number, record in enumerate(records):
        suffix, folder = suffixes[number % len(suffixes)], root.joinpath(*record["categories"][:1])
        folder.mkdir(parents=True, exist_ok=True)
        date = "" if suffix in (".md", ".html") or not record.get("date") else f"{record['date']}_"
        SAVERS[suffix](folder / f"{date}{record['id']}{suffix}", record)
    return root


def rows_of(records, header=FIELDS):
    return [list(header), *([";".join(r[f]) if f == "categories" else r[f] for f in FIELDS] for r in records)]


def as_table(path, rows, encoding="utf-8", **dialect):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        with path.open("w", encoding=encoding, newline="") as stream:
            csv.writer(stream, **dialect).writerows(rows)
    return path


def as_parquet(path, records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), path)
    return path
