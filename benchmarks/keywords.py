"""`keywords` and `pivot` against eflomal, on every set of keyword lists."""

import random
from pathlib import Path

import score
import sets
from measure import TAIYAKU, baseline, markdown, race, run
from sets import is_held_back, read, write

from taiyaku import miner

LABELS = 800
SMALL = 50
DRAWS = 5
LARGE = 720_000


def tables(folder: Path, scratch: Path):
    rival = baseline("keywords.py")
    work = scratch / "work"
    links = []
    speed = []
    pivots = []
    for data in (folder / name for name in sets.KEYWORDS):
        for lists in sorted(data.glob("*-en*.jsonl.gz"), reverse=True):
            name = f"{data.name} {lists.name.removesuffix('.jsonl.gz')}"
            language = lists.name[:2]
            theirs = scratch / f"{language}.tsv"
            ours = work / f"results/links.{language}-en.tsv"
            seconds = run(*rival, "eflomal", lists, theirs).seconds
            links.append([name, f"{score.links(data, theirs)['f1']:.3f}"])
            for method in ("mono", "hmm", "paper", "default"):
                cost = run(TAIYAKU, "keywords", lists, "--method", method, "-w", work, fresh=work)
                links[-1].append(f"{score.links(data, ours)['f1']:.3f}")
            speed.append([name, *race(seconds, cost.seconds)])
        pivots += pivot_rows(data, scratch, rival)
    yield markdown(["Link F1", "eflomal", "`mono`", "`hmm`", "`paper`", "Default"], sorted(links))
    yield markdown(["`keywords`", "eflomal", "taiyaku", "Ratio"], sorted(speed))
    yield markdown(["Pivot", "Method", "Right pairs", "Precision", "Time"], pivots)


def pivot_rows(data: Path, scratch: Path, rival):
    work = scratch / "work"
    result = scratch / "work/results/pivot.tsv"
    theirs = scratch / "pivot.tsv"

    def row(method, cost, path=result):
        figures = score.pivot(data, path)
        return [data.name, method, f"{figures['right']:,}", f"{figures['precision']:.3f}", f"{cost.seconds:.1f} s"]

    def pivot(*options):
        return run(TAIYAKU, "pivot", "-w", work, *options, repeats=1)

    yield row("eflomal, top 1", run(*rival, "pivot", scratch / "ja.tsv", scratch / "zh.tsv", theirs), theirs)
    sources = [data / f"{language}-en.jsonl.gz" for language in ("ja", "zh")]
    run(TAIYAKU, "keywords", *sources, "-w", work, fresh=work, repeats=1)
    yield row("`raw`", pivot("--method", "raw"))
    gold = {tuple(map(score.fold, pair)) for pair in score.rows(data / "gold/ja-zh.tsv", "ja", "zh")}
    joined = [pair for pair in score.rows(result, "ja", "zh") if not is_held_back(score.fold(pair[0]))]
    lines = (
        f"{ja}\t{zh}\t{(score.fold(ja), score.fold(zh)) in gold}\n"
        for ja, zh in random.Random(0).sample(joined, LABELS)
    )
    (scratch / "labels.tsv").write_text("ja\tzh\tlabel\n" + "".join(lines), encoding="utf-8")
    yield row("`top-k`, k = 1", pivot("--method", "top-k"))
    yield row(f"`paper`, {LABELS} labels", pivot("--method", "paper", "--labels", scratch / "labels.tsv"))
    yield row("Default", pivot())
    bare = [write(scratch / path.name, (record | {"abstract": None} for record in read(path))) for path in sources]
    run(TAIYAKU, "keywords", *bare, "-w", work, fresh=work, repeats=1)
    yield row("Default, no abstracts", pivot())


def small_tables(folder: Path, scratch: Path):
    """Draws of few lists. A clean list has no partnerless keyword and keeps its order."""
    rows = []
    for lists in (folder / name / f"{side}-en.jsonl.gz" for name in sets.KEYWORDS for side in ("ja", "zh")):
        language = lists.name[:2]
        records = read(lists)
        gold = set(score.rows(lists.parent / f"gold/{language}-en.links.tsv.gz", "id", language, "en"))
        tidied = []
        for record in records[:3000]:
            own = record["keywords"][language]
            english = record["keywords"]["en"]
            pairs = [(a, b) for a in own for b in english if (record["id"], a, b) in gold]
            tidied.append(
                {"id": record["id"], "keywords": {language: [a for a, _ in pairs], "en": [b for _, b in pairs]}}
            )
        for name, pool, size in (("as they are", records, SMALL), ("clean", tidied, SMALL), ("clean", tidied, 5)):
            scores = {"mono": [], "default": []}
            for seed in range(DRAWS):
                drawn = random.Random(seed).sample(pool, size)
                ids = {record["id"] for record in drawn}
                source = write(scratch / "few.jsonl.gz", drawn)
                for method, found in scores.items():
                    links = miner.keywords(source, method=method, workspace=scratch / "few").results[language].files[1]
                    found.append(
                        score.overlap(
                            set(score.rows(links, "id", language, "en")), {link for link in gold if link[0] in ids}
                        )["f1"]
                    )
            rows.append(
                [
                    f"{lists.parent.name} {language}-en",
                    f"{size}, {name}",
                    *(f"{sum(found) / DRAWS:.3f}" for found in scores.values()),
                ]
            )
    yield markdown([f"Link F1, mean of {DRAWS} draws", "Lists", "In order", "Default"], rows)


def large_tables(folder: Path, scratch: Path):
    """New lists of real pairs. Two in five keywords are new compounds of two, so the vocabulary keeps growing."""
    pairs = sorted(
        {pair for name in sets.KEYWORDS for pair in score.rows(folder / name / "gold/ja-en.links.tsv.gz", "ja", "en")}
    )
    short = [pair for pair in pairs if len(pair[1]) < 12]
    generator = random.Random(0)
    gold = set()

    def keyword():
        if generator.random() < 0.6:
            return generator.choice(pairs)
        first, second = (short[int(len(short) * generator.random() ** 6)] for _ in range(2))
        return first[0] + second[0], f"{first[1]} {second[1]}"

    def record(number):
        drawn = [keyword() for _ in range(generator.randint(3, 7))]
        ja, en = [pair[0] for pair in drawn], [pair[1] for pair in drawn]
        if number % 100 == 0:
            gold.update((str(number), *pair) for pair in drawn)
        if generator.random() < 0.4:
            generator.shuffle(en)
        if generator.random() < 0.25:
            en.insert(generator.randrange(len(en)), keyword()[1])
        return {"id": str(number), "keywords": {"ja": ja, "en": en}}

    def f1(path):
        with path.open(encoding="utf-8") as stream:
            found = {
                tuple(line.rstrip("\n").split("\t")[:3]) for line in stream if line.partition("\t")[0].endswith("00")
            }
        return f"{score.overlap(found, gold)['f1']:.3f}"

    lists = write(scratch / "large.jsonl.gz", map(record, range(1, LARGE + 1)))
    work = scratch / "work"
    own = run(TAIYAKU, "keywords", lists, "-w", work, fresh=work, repeats=1)
    rival = run(*baseline("keywords.py"), "eflomal", lists, scratch / "large.tsv", repeats=1)
    row = [
        *race(rival.seconds, own.seconds),
        f"{own.gigabytes:.1f} GB",
        f1(scratch / "large.tsv"),
        f1(work / "results/links.ja-en.tsv"),
    ]
    yield markdown(
        ["Lists", "eflomal", "taiyaku", "Ratio", "taiyaku's memory", "eflomal's F1", "taiyaku's"],
        [[f"{LARGE:,}", *row]],
    )
