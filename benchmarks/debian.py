"""Sets that anyone can build, from the packages of Debian 12. It needs `apt-get` and `dpkg-deb`, but not root.

    uv run benchmarks/debian.py FOLDER

writes the set `gimp` there: GIMP's manual in both languages. Its gold terms are the labels in the program's own
Japanese catalogues that both manuals use.
"""

import re
import subprocess
import sys
from pathlib import Path

import apart
import lxml.html
import score
import sets
from measure import TAIYAKU, markdown, run
from translate.storage.mo import mofile

GIMP = ("gimp-data", "gimp-help-en", "gimp-help-ja")
MANUALS = {  # The packages, and each language's PDF and HTML files.
    "debian-reference": (
        ("debian-reference-ja", "debian-reference-en"),
        {
            language: (f"debian-reference/*.{language}.pdf", f"debian-reference/*.{language}.html")
            for language in ("ja", "en")
        },
    ),
    "developers-reference": (
        ("developers-reference-ja", "developers-reference"),
        {
            "ja": ("developers-reference/ja/*.pdf", "developers-reference/ja/*.html"),
            "en": ("developers-reference/*.pdf", "developers-reference/*.html"),
        },
    ),
}
MAX_LABEL_WORDS = 4
KANA = re.compile("[ぁ-ヿ]")
DECORATION = re.compile(r"\(_\w\)|_|\.\.\.|…|:$")  # Access keys, and what a label ends with.


def unpack(packages, scratch: Path) -> Path:
    """Returns the packages' /usr/share."""
    folder = scratch / packages[0]
    if not folder.exists():
        folder.mkdir(parents=True)
        subprocess.run(["apt-get", "download", "-qq", *packages], cwd=folder, check=True, stderr=subprocess.DEVNULL)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
    return folder / "usr/share"


def page(path: Path) -> dict[str, str]:
    root = lxml.html.parse(path).getroot()
    for navigation in root.find_class("navheader") + root.find_class("navfooter") + root.find_class("toc"):
        navigation.drop_tree()
    blocks = root.xpath("//p | //dt | //h1 | //h2 | //h3 | //h4")
    lines = (" ".join(block.text_content().split()) for block in blocks)
    return {
        "id": path.stem,
        "title": root.findtext(".//title").lstrip("0123456789. \xa0"),
        "text": "\n".join(filter(None, lines)),
    }


def labels(catalogues) -> set[tuple[str, str]]:
    units = (unit for path in catalogues for unit in mofile.parsefile(str(path)).units)
    pairs = ((DECORATION.sub("", unit.target).strip(), DECORATION.sub("", unit.source).strip()) for unit in units)
    return {
        (ja, en)
        for ja, en in pairs
        if not ja.isascii() and re.fullmatch(rf"(?:[A-Za-z-]+ ?){{1,{MAX_LABEL_WORDS}}}+", en)
    }


def build_gimp(folder: Path, scratch: Path) -> Path:
    share = unpack(GIMP, scratch)
    made = folder / "gimp"
    (made / "gold").mkdir(parents=True, exist_ok=True)
    pages = {
        language: list(map(page, sorted(share.glob(f"gimp/2.0/help/{language}/*.html")))) for language in ("ja", "en")
    }
    pages["ja"] = [
        document for document in pages["ja"] if len(KANA.findall(document["text"])) > 0.2 * len(document["text"])
    ]
    for language, documents in pages.items():
        sets.write(made / f"{language}.jsonl.gz", documents)
    texts = [[document["text"] for document in documents] for documents in pages.values()]
    golds = {
        "documents": [(document["id"],) * 2 for document in pages["ja"]],
        "terms": apart.findable(sorted(labels(share.glob("locale/ja/LC_MESSAGES/*.mo"))), *texts),
    }
    for name, pairs in golds.items():
        rows = "".join(f"{ja}\t{en}\n" for ja, en in [("ja", "en"), *pairs])
        (made / f"gold/{name}.tsv").write_text(rows, encoding="utf-8")
    return made


def sentence_pairs(share: Path, patterns: list[str], scratch: Path) -> int:
    """Between the files that each language's pattern names. The manual on one page is left out."""
    sides = []
    for language, pattern in zip(("ja", "en"), patterns, strict=True):
        side = scratch / pattern.replace("/", "-").replace("*", language)
        side.mkdir()
        for path in share.glob(pattern):
            if path.name != "developers-reference.html":
                (side / path.name).symlink_to(path)
        sides.append(side)
    run(TAIYAKU, "run", *sides, "-w", scratch / "work", fresh=scratch / "work")
    return len(score.rows(scratch / "work/results/sentences.tsv", "ja", "en"))


def tables(folder: Path, scratch: Path):
    rows = []
    for name, (packages, patterns) in MANUALS.items():
        share = unpack(packages, scratch)
        pdf, html = (sentence_pairs(share, own, scratch) for own in zip(*patterns.values(), strict=True))
        rows.append([name, f"{html:,}", f"{pdf:,}", f"{pdf / html:.2f}"])
    yield markdown(["Sentence pairs", "From HTML", "From PDF", "Ratio"], rows)
    gimp = build_gimp(scratch, scratch)
    run(TAIYAKU, "run", gimp / "ja.jsonl.gz", gimp / "en.jsonl.gz", "-w", scratch / "work", fresh=scratch / "work")
    figures = score.terms(gimp, scratch / "work/results/terms.tsv")
    names = ["recall", "precision", "right_in_1000"]
    yield markdown(["Set", *names], [["gimp", *(round(figures[name], 3) for name in names)]])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(build_gimp(Path(sys.argv[1]), Path(sys.argv[1], "packages")))
