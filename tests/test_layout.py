"""Layout and markup leave only the text. The documents are model-written."""

import zipfile

import docx
import openpyxl
import pytest
import saving
from docx.oxml import parse_xml
from helpers import JA, ROOT, records
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

from taiyaku import miner
from taiyaku.indexer.readers.sources import read_documents
from taiyaku.models.parallel import requested_jobs

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STORY = "中央銀行は金融政策決定会合で政策金利を引き上げた。半導体工場の建設が北海道で始まった。"


def text_of(path):
    [document] = read_documents(path)
    return f"{document.title}\n{document.text}".strip()


def pdf(path, *pages, vertical=False):
    """Each page lists its texts as (x, y, text, size)."""
    registerFont(UnicodeCIDFont("HeiseiKakuGo-W5" if vertical else "HeiseiMin-W3", isVertical=vertical))
    canvas = Canvas(str(path))
    for page in pages:
        for x, y, text, size in page:
            canvas.setFont("Helvetica" if text.isascii() else "HeiseiKakuGo-W5" if vertical else "HeiseiMin-W3", size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return path


def test_vertical_text_in_two_tiers(tmp_path):
    lines = [STORY[start : start + 11] for start in range(0, len(STORY), 11)]
    columns = [(500 - 18 * (n % 2), 760 - 200 * (n // 2), line, 10) for n, line in enumerate(lines)]
    assert text_of(pdf(tmp_path / "a.pdf", columns, vertical=True)) == STORY


@pytest.mark.parametrize("vertical", [False, True])
def test_characters_that_are_placed_one_by_one(tmp_path, vertical):
    """The font is not embedded, so on most servers they have no shapes."""
    places = [(500, 760 - 10 * n) if vertical else (50 + 10 * n, 700) for n in range(len(STORY))]
    characters = [(x, y, character, 10) for (x, y), character in zip(places, STORY, strict=True)]
    assert text_of(pdf(tmp_path / "a.pdf", characters, vertical=vertical)) == STORY


def test_ruby_and_the_spaces_of_ocr(tmp_path):
    page = [
        (60, 760, "中央銀行は", 10),
        (110, 770, "せいさく", 5),
        (110, 760, "政策金利を上げた。", 10),
        (60, 700, "雨 が 降 っ た 。", 10),
    ]
    assert text_of(pdf(tmp_path / "a.pdf", page)) == "中央銀行は政策金利を上げた。\n雨が降った。"


def test_a_sentence_runs_through_columns_pages_and_running_heads(tmp_path):
    lines = [STORY[start : start + 11] for start in range(0, len(STORY), 11)]
    pages = [
        [(60, 810, "Annual Report", 8), (60, 760, left, 10), (320, 780, right, 10), (250, 30, f"Page {n} of 2", 8)]
        for n, (left, right) in enumerate((lines[:2], lines[2:]), 1)
    ]
    assert text_of(pdf(tmp_path / "a.pdf", *pages)) == STORY


def test_a_sentence_goes_on_past_a_footnote(tmp_path):
    first = [(60, 760, STORY[:20], 10), (60, 745, STORY[20:40], 10), (60, 60, "1 三月のこと。", 8)]
    assert text_of(pdf(tmp_path / "a.pdf", first, [(60, 700, STORY[40:], 10)])) == f"{STORY}\n1 三月のこと。"


def test_the_cells_of_a_table_stay_apart(tmp_path):
    cells = [
        (60 + 90 * column, 760 - 12 * row, text, 10)
        for row in (0, 1)
        for column, text in enumerate(["名前", "サイズ", "説明"])
    ]
    assert text_of(pdf(tmp_path / "a.pdf", cells)) == "名前 | サイズ | 説明\n名前 | サイズ | 説明"


def test_a_broken_word_is_written_as_elsewhere(tmp_path):
    lines = [
        "Cells are made of thin films of perov-",
        "skite. Perovskite is cheap, a well-",
        "known fact, and well-known too.",
    ]
    path = pdf(tmp_path / "a.pdf", [(60, 760 - 12 * n, line, 10) for n, line in enumerate(lines)])
    assert "of perovskite." in text_of(path) and "a well-known fact" in text_of(path)


def test_a_picture_with_a_stamp_is_a_scan(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    canvas.drawImage(ImageReader(ROOT / "docs/review.png"), 0, 0, 590, 800)
    canvas.drawString(20, 820, "Scanned 2024")
    canvas.save()
    with pytest.raises(miner.InputError, match="a scan needs OCR"):
        text_of(tmp_path / "a.pdf")


def test_workers_read_a_folder_as_one_process_does(tmp_path):
    copies = [record | {"id": f"{record['id']}-{n}"} for record in records(JA) for n in range(2)]
    folder = saving.as_folder(tmp_path / "in", copies, [".pdf", ".md", ".txt", ".docx"])
    (folder / "broken.pdf").write_text("no")
    found = []
    for jobs in (1, 2):
        token = requested_jobs.set(jobs)
        found.append(list(read_documents(folder)))
        requested_jobs.reset(token)
    assert found[0] == found[1] and len(found[0]) == 81


def test_words_fields_hidden_text_and_footnotes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("政策")
    for content in (
        '<w:fldChar w:fldCharType="begin"/>',
        r"<w:instrText>EQ \* jc2 \o\ad(\s\up 9(きんり),金利)</w:instrText>",
        '<w:fldChar w:fldCharType="end"/>',
    ):
        paragraph._p.append(parse_xml(f"<w:r {W}>{content}</w:r>"))
    paragraph.add_run("社外秘").font.hidden = True
    paragraph.add_run("を上げた。").font.hidden = False
    document.save(tmp_path / "plain.docx")
    link = '<Relationship Id="n" Type="http://example.org/footnotes" Target="footnotes.xml"/></Relationships>'
    with zipfile.ZipFile(tmp_path / "plain.docx") as plain, zipfile.ZipFile(tmp_path / "a.docx", "w") as noted:
        for name in plain.namelist():
            content = plain.read(name)
            noted.writestr(
                name, content.replace(b"</Relationships>", link.encode()) if "document.xml" in name else content
            )
        noted.writestr(
            "word/footnotes.xml", f"<w:footnotes {W}><w:p><w:r><w:t>三月のこと。</w:t></w:r></w:p></w:footnotes>"
        )
    assert text_of(tmp_path / "a.docx") == "政策金利を上げた。\n三月のこと。"


def test_slides_that_libreoffice_wrote():
    assert text_of(ROOT / "tests/slides.pptx").split() == [
        "金融政策",
        "政策金利を引き上げた。",
        "理由を話す。",
        "今後の見通し",
    ]


def test_an_epub_in_reading_order(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.epub", "w") as book:
        book.writestr("META-INF/container.xml", '<container><rootfile full-path="o/c.opf"/></container>')
        items = '<item id="a" href="a%201.xhtml"/><item id="b" href="b.xhtml"/><itemref idref="b"/><itemref idref="a"/>'
        book.writestr("o/c.opf", f"<package><title>本</title>{items}</package>")
        book.writestr("o/a 1.xhtml", "<html><body><p>後の\n章。</p></body></html>")
        book.writestr("o/b.xhtml", "<html><body><h1>序</h1><p><ruby>先<rt>さき</rt></ruby>の章。</p></body></html>")
    assert text_of(tmp_path / "a.epub") == "本\n序\n先の章。\n後の章。"


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", "# Pods {#pods}\n\n::: tip Good to know\nA pod runs.\n:::\n", "Pods\nGood to know\nA pod runs."),
        ("a.md", '{{< note >}}\nA {{< term text="pod" id="p" >}} runs `{#x}`.\n{{< /note >}}', "A pod runs {#x}."),
        ("a.md", '!!! note "Mind"\n\n    A pod runs.[^1]\n\n> [!TIP]\n> It stops.\n', "Mind\nA pod runs.\nIt stops."),
        ("a.md", "---\n\nOne.\n\n---\n\nTwo.\n", "One.\nTwo."),
        ("a.md", '+++\ntitle = "Pods"\n+++\nOne.\n', "Pods\nOne."),
        (
            "a.mdx",
            "import Tabs from '@theme/Tabs';\n\n<Tabs items={[{a: 1}]}>\nA **pod** runs.\n</Tabs>\n",
            "A pod runs.",
        ),
        (
            "a.rst",
            "Pods\n====\n\nSee :ref:`the guide <g>` and\n``run``.\n\n.. code-block:: sh\n   :linenos:\n\n   ls\n\n"
            ".. seealso:: \n\n   A node.\n\n.. include:: secret.txt\n",
            "Pods\nSee the guide and run.\nA node.",
        ),
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\n<i>The bank</i>\nraised\n\n2\n00:00:02,100 --> 00:00:03,000\nthe rate.\n",
            "The bank raised the rate.",
        ),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE by hand\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Ann>金利が上がった\n\n"
            "second\n00:02.000 --> 00:03.000\n雨が降った\n",
            "金利が上がった\n雨が降った",
        ),
        ("a.html", '<h1>Pods<a class="headerlink">¶</a></h1><p>A pod\nruns here.</p>', "Pods\nA pod runs here."),
    ],
)
def test_markup(tmp_path, name, source, expected):
    (tmp_path / "secret.txt").write_text("Secret.")
    (tmp_path / name).write_text(source, encoding="utf-8")
    assert text_of(tmp_path / name) == expected


def test_merged_cells_and_hidden_sheets(tmp_path):
    book = openpyxl.Workbook()
    for row in (["category", "text"], ["経済", "一。"], [None, "二。"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    old = book.create_sheet("old")
    old["A1"], old["A2"], old.sheet_state = "text", "古い。", "hidden"
    book.save(tmp_path / "a.xlsx")
    *documents, skipped = read_documents(tmp_path / "a.xlsx")
    assert [document.categories for document in documents] == [("経済",)] * 2 and "old: it is hidden" in skipped.reason


def test_quotation_marks_do_not_swallow_rows(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"Hello\n2\tmiddle\n3\tit is 5"\n')
    assert [document.text for document in read_documents(tmp_path / "a.tsv")] == ['"Hello', "middle", 'it is 5"']


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "Story,content\na,b\n"), ("a.jsonl", '{"Story": "a", "content": "b"}')]
)
def test_a_misspelt_column_is_an_error(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(miner.InputError, match=r"no column 'Stroy'.*Story, content"):
        list(read_documents(tmp_path / name, columns={"text": "Stroy"}))
