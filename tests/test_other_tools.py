"""Termbases, translation memories and catalogues, in the shapes that other tools write."""

import json

import pytest
from helpers import KEYWORDS, pairs_in, table

from taiyaku import miner
from taiyaku.indexer.readers.dictionaries import read_dictionary
from taiyaku.indexer.readers.translations.files import read_segments

TBX = """<?xml version="1.0" encoding="{}"?><martif><text><body><termEntry>
<langSet xml:lang="ja"><tig><term>政策金利</term></tig></langSet>
<langSet xml:lang="en"><tig><term>key rate</term></tig><tig><term>policy rate</term>{}</tig></langSet>
</termEntry></body></text></martif>"""
MULTITERM = """<mtf><conceptGrp><languageGrp><language lang="JA" type="Japanese"/><termGrp><term>政策金利</term></termGrp>
</languageGrp><languageGrp><language lang="EN-US" type="English"/><termGrp><term>key rate</term></termGrp><termGrp>
<term>policy rate</term><descripGrp><descrip type="Status">Forbidden</descrip></descripGrp></termGrp></languageGrp>
</conceptGrp></mtf>"""
MEMOQ = """Entry_ID,Entry_Creator,English_United_States_Def,English_United_States,Term_Info,German,Term_Info,Japanese,Term_Info
0,editor,,key rate,CasePermissive,Leitzins,NonTerm,政策金利,CasePermissive
1,editor,,policy rate,NonTerm;CasePermissive,,,政策金利,CasePermissive
"""
GROUPED = '<termNoteGrp><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termNoteGrp>'
XLIFF = '<xliff version="1.2"><file source-language="ja-JP" target-language="{}"><body>{}</body></file></xliff>'
MESSAGES = {
    "open": ("ファイルを開く(&O)", "&Open file"),
    "gone": ("%1$s を削除しました。", "Deleted %1$s."),
    "many": ("{count} 件の<b>取引</b>", "{count} <b>transactions</b>"),
}
PLAIN = [("ファイルを開く", "Open file"), ("… を削除しました。", "Deleted …."), ("… 件の取引", "… transactions")]


def saved(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding=encoding)
    return path


def sides(path):
    return [(segment.ja, segment.en) for segment in read_segments(path)[0] if segment.ja and segment.en]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.tbx", TBX.format("Shift_JIS", '<termNote type="forbidden">true</termNote>'), "cp932"),
        ("a.tbx", TBX.format("Windows-31J", GROUPED), "cp932"),
        ("a.xml", MULTITERM, "utf-16"),
        ("a.csv", MEMOQ, "utf-8-sig"),
        ("a.csv", "ja,forbidden,en,forbidden,en,forbidden\n政策金利,FALSE,policy rate,TRUE,key rate,FALSE\n", "utf-8"),
        (
            "a.csv",
            "Term [ja],Term [en],Status [en]\n政策金利,policy rate,NOT_RECOMMENDED\n政策金利,key rate,\n",
            "utf-8",
        ),
        ("a.csv", "key rate,政策金利,en,ja\nkey rate,Leitzins,en,de\n", "utf-8"),
        ("a.txt", "# A comment\n政策金利\tkey rate\tnot policy rate\n", "utf-8"),
    ],
)
def test_only_the_approved_term_is_read(tmp_path, name, content, encoding):
    assert read_dictionary(saved(tmp_path / name, content, encoding)) == [("政策金利", "key rate")]


@pytest.mark.parametrize(
    "content", ["Creator,Label,Japanese\neditor,key rate,政策金利\n", "Japanese,German\n政策金利,Leitzins\n"]
)
def test_an_unknown_column_is_not_taken_for_english(tmp_path, content):
    with pytest.raises(miner.InputError, match='head them "ja" and "en"'):
        read_dictionary(saved(tmp_path / "a.csv", content))


def test_merging_into_memoqs_table_and_a_new_omegat_glossary(mined, tmp_path):
    miner.export(tmp_path / "b.csv", workspace=mined, merge=saved(tmp_path / "a.csv", MEMOQ), search="中央銀行")
    assert ",,,central bank,,,,中央銀行," in (tmp_path / "b.csv").read_text(encoding="utf-8-sig").splitlines()
    miner.export(
        tmp_path / "b.txt", workspace=mined, merge=saved(tmp_path / "a.txt", "# Glossary\n"), search="中央銀行"
    )
    assert "# Glossary\n中央銀行\tcentral bank\n" in (tmp_path / "b.txt").read_text(encoding="utf-8")


def test_xliffs_segments_changes_and_tags(tmp_path):
    unit = f"""<internal-file>{"A" * 11_000_000}</internal-file><trans-unit><source>一。二。</source>
    <seg-source><mrk mtype="seg" mid="1">一。</mrk><mrk mtype="seg" mid="2">二<x id="1"/>。</mrk></seg-source><target>
    <mrk mtype="seg" mid="1">The <mrk mtype="x-sdl-deleted">key</mrk><mrk mtype="x-sdl-added">policy</mrk> rate.</mrk>
    <mrk mtype="seg" mid="2">Central<x id="1"/>bank&#xB;<bpt>&lt;b&gt;</bpt>ra<ept>&lt;/b&gt;</ept>te.</mrk></target></trans-unit>"""
    path = saved(tmp_path / "a.sdlxliff", XLIFF.format("en-US", unit))
    assert sides(path) == [("一。", "The policy rate."), ("二。", "Central bank rate.")]
    with pytest.raises(miner.InputError, match="its languages are ja and de"):
        sides(saved(path, XLIFF.format("de", "")))


def test_gettext(tmp_path):
    entries = "".join(f'msgid "{en}"\nmsgstr "{ja}"\n\n' for ja, en in MESSAGES.values())
    guessed = '#, fuzzy\nmsgid "Close"\nmsgstr "開く"\n\n#~ msgid "Old"\n#~ msgstr "古い"\n'
    assert sides(saved(tmp_path / "ja.po", f'msgid ""\nmsgstr "Language: ja\\n"\n\n{entries}{guessed}')) == PLAIN


def android(messages):
    escaped = {key: text.replace("&", "&amp;") for key, text in messages.items()}
    return (
        "<resources>"
        + "".join(f'<string name="{key}">{text}</string>' for key, text in escaped.items())
        + "</resources>"
    )


@pytest.mark.parametrize(
    ("names", "write"),
    [
        (
            ("m_ja_JP.properties", "m.properties"),
            lambda m: "".join(f"{k}={json.dumps(v)[1:-1]}\n" for k, v in m.items()),
        ),
        (("ja/app.json", "en-US/app.json"), lambda m: json.dumps({"menu": m}, indent=1)),
        (("ja.yml", "en.yml"), lambda m: ("en" if m["open"].isascii() else "ja") + ": " + json.dumps(m)),
        (("values-ja/strings.xml", "values/strings.xml"), android),
        (
            ("ja.lproj/a.strings", "Base.lproj/a.strings"),
            lambda m: "".join(f'/* c */ "{k}" = "{v}";\n' for k, v in m.items()),
        ),
    ],
)
def test_pairs_of_files_are_joined_by_key(tmp_path, names, write):
    ja = saved(tmp_path / "in" / names[0], write({key: pair[0] for key, pair in reversed(MESSAGES.items())}))
    en = saved(tmp_path / "in" / names[1], write({key: pair[1] for key, pair in MESSAGES.items()}))
    assert sorted(sides(tmp_path / "in")) == sorted(PLAIN)
    for sources in ([ja, en], [tmp_path / "in"]):
        miner.run(*sources, workspace=tmp_path / "work")
        assert pairs_in(tmp_path / "work", "sentences.tsv") == set(PLAIN)


def test_a_translation_memory_is_a_source_like_any_other(mined, tmp_path):
    miner.export(tmp_path / "a.tmx", workspace=mined)
    miner.run(tmp_path / "a.tmx", workspace=(work := tmp_path / "work"))
    assert len(table(work, "documents.tsv")) == len(table(mined, "sentences.tsv"))
    assert ("中央銀行", "central bank") in pairs_in(work, "terms.tsv")
    assert {hit.language for hit in miner.search("central bank", workspace=work)} == {"ja", "en"}


def test_a_keyword_folder_names_what_it_skips(tmp_path):
    saved(tmp_path / "in/a.jsonl", KEYWORDS.read_text(encoding="utf-8"))
    saved(tmp_path / "in/b.ris", "KW  - rate")
    [source] = miner.keywords(tmp_path / "in", workspace=tmp_path / "work").sources
    assert "b.ris: files of this type are not read" in source.skipped[0]
