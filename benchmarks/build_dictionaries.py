"""Builds the dictionary tables that taiyaku ships, from the EDRDG's files and from LemmInflect.

    uv run --with lemminflect benchmarks/build_dictionaries.py FOLDER

FOLDER holds `edict`, `enamdict` and `kanjidic` in EUC-JP, as Debian's packages of those names have them in
usr/share/edict. A table has a line a headword: the headword, then its values, each after a bar.
"""

import gzip
import lzma
import re
import sys
import unicodedata
from collections import defaultdict
from importlib.resources import files
from pathlib import Path

import msgspec
import numpy as np
from sudachipy import Dictionary

from taiyaku.indexer.dictionaries.jmdict import NOTE
from taiyaku.indexer.languages import english
from taiyaku.indexer.storage.string_table import Numbering
from taiyaku.models.arrays import owners, starts_of
from taiyaku.models.word_alignment import Cells, Side
from taiyaku.models.word_translation import link_counts

INDEXER = Path(__file__).parent.parent / "indexer"
ENTRY = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.*)/")
LABELS = re.compile(r"(?:\([^()]*\) )*")
FIELD = re.compile(
    r"\((?:comp|med|law|math|physics|chem|biol|biochem|anat|pharm|genet|physiol|dent|surg|pathol|psy|econ|finc|bus|"
    r"engr|elec|electr|mech|telec|stat|geol|astron|bot|zool|archit|ling|gramm|logic|Buddh|Shinto|mil|music|met|aviat|rail)\)"
)
KANJI = re.compile("[一-鿿]")
MIN_LINKS = 0.25
MIN_SHARE = 0.004
MOST_TRANSLATIONS = 40


def entries(path):
    """Each headword, its reading, and its senses as lists of glosses. The first line is a stamp."""
    for line in path.read_text(encoding="euc_jis_2004", errors="ignore").splitlines()[1:]:
        if found := ENTRY.match(unicodedata.normalize("NFKC", line).replace("|", " ")):
            senses = []
            for gloss in found[3].split("/"):
                labels = LABELS.match(gloss)[0]
                if not senses or re.search(r"\(\d+\)", labels):
                    senses.append([])
                if text := NOTE.sub("", gloss[len(labels) :]).strip():
                    senses[-1].append(text)
            yield found[1], found[2] or "", list(filter(None, senses)), found[3]


def general_tables(path):
    words, everyday, technical = defaultdict(list), {}, {}
    for head, reading, senses, text in sorted(entries(path), key=lambda entry: "(P)" not in entry[3]):
        in_kana = reading >= "ァ" or (reading and "(uk)" in text)
        for written in [head, reading] if in_kana else [head]:
            words[written] += [sense for sense in map("\t".join, senses) if sense not in words[written]]
            if "(P)" in text:
                everyday[written] = ["y"]
            if FIELD.search(text):
                technical[written] = ["y"]
    return {
        "words": {head: senses for head, senses in words.items() if senses},
        "everyday": everyday,
        "technical": technical,
    }


def names_table(path):
    names = defaultdict(dict)
    for head, _, senses, _ in entries(path):
        names[head] |= dict.fromkeys(gloss.split(",")[0] for sense in senses for gloss in sense)
    return {head: list(found) for head, found in names.items() if found}


def readings_table(path):
    lines = (line.partition("{")[0].split() for line in path.read_text(encoding="euc_jp").splitlines()[1:])
    return {fields[0]: [field for field in fields[1:] if not field.isascii()] for fields in lines}


def parts_table(words):
    """What a word or a kanji means inside compounds: English terms, each with its share of the part's links."""
    tokenizer = Dictionary().tokenizer("A")
    by_word, by_kanji = [], []
    for head, senses in words.items():
        glosses = [english.terms(gloss) for sense in senses[:4] for gloss in sense.split("\t")[:5]]
        glosses = [terms for terms in glosses if 0 < len(terms) <= 5]
        parts = [part.surface() for part in tokenizer.tokenize(head) if re.search("[ァ-ヺ一-鿿]", part.surface())]
        if glosses and parts and len(head) <= 16 and len(re.findall("[ぁ-ん]", head)) < 4:
            by_word += [(parts, terms, len(glosses) ** -0.5) for terms in glosses]
            if kanji := KANJI.findall(head):
                by_kanji += [
                    (kanji, terms, len(glosses) ** -0.5) for terms in glosses if not re.search("[ァ-ヺ]", head)
                ]
    table = defaultdict(dict)
    for examples in (by_kanji, by_word):
        for part, term, share in translations(examples):
            table[part][term] = max(table[part].get(term, 0), share)
    best = {part: sorted(shares, key=shares.get, reverse=True)[:MOST_TRANSLATIONS] for part, shares in table.items()}
    return {part: [f"{term}\t{table[part][term]:.3f}" for term in terms] for part, terms in best.items()}


def translations(examples):
    numberings = Numbering(), Numbering()
    sides = [
        Side(
            starts_of([len(example[side]) for example in examples]),
            numbering.of(word for example in examples for word in example[side]),
        )
        for side, numbering in enumerate(numberings)
    ]
    parts, terms = map(list, numberings)
    counts = link_counts(Cells.of(*sides), np.array([weight for *_, weight in examples]), (len(parts), len(terms)))
    rows = owners(counts.indptr)
    shares = counts.data / (counts.sum(axis=1)[rows] + 1)
    # A part that only ever stands alone teaches nothing that its own entry does not say.
    is_productive = np.bincount(sides[0].words, np.repeat(np.diff(sides[0].starts) > 1, np.diff(sides[0].starts))) > 0
    for entry in np.flatnonzero((counts.data >= MIN_LINKS) & (shares >= MIN_SHARE) & is_productive[rows]):
        yield parts[rows[entry]], terms[counts.indices[entry]], shares[entry]


def write_lemmas():
    from lemminflect import getAllLemmas

    resources = files("lemminflect") / "resources"
    lines = gzip.decompress((resources / "lemma_lu.csv.gz").read_bytes()).decode().splitlines()
    lines += (resources / "lemma_overrides.csv").read_text(encoding="utf-8").splitlines()
    forms = sorted({line.partition(",")[0].lower() for line in lines})
    lemmas = {form: found for form in forms if (found := getAllLemmas(form))}
    (INDEXER / "languages/lemmas.json.gz").write_bytes(gzip.compress(msgspec.json.encode(lemmas), mtime=0))


def main(folder: Path) -> None:
    write_lemmas()
    tables = general_tables(folder / "edict")
    tables["names"] = names_table(folder / "enamdict")
    tables["readings"] = readings_table(folder / "kanjidic")
    tables["parts"] = parts_table(tables["words"])
    for name, table in tables.items():
        lines = ("|".join([head, *table[head]]) + "\n" for head in sorted(table) if table[head])
        (INDEXER / f"dictionaries/tables/{name}.txt.xz").write_bytes(lzma.compress("".join(lines).encode(), preset=9))
        print(f"{name}: {len(table):,} headwords")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
