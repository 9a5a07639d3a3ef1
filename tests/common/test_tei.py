import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import UserError
from common.submission import list_length, positions
from common.tei import parse_tei, read_tei, reader


def entry(name, title="A title", authors=("Alder",), year=2020):
    people = "".join(f"<author><persName><surname>{a}</surname></persName></author>" for a in authors)
    return (
        f'<biblStruct xml:id="{name}"><analytic><title>{title}</title>{people}</analytic>'
        f'<monogr><title>A journal</title><imprint><date when="{year}"/></imprint></monogr></biblStruct>'
    )


def document(body, entries=None):
    entries = "".join(entry(f"b{i}") for i in range(20)) if entries is None else entries
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Mine</title>'
        f"</titleStmt></fileDesc></teiHeader><text><body>{body}</body>"
        f'<back><div type="references"><listBibl>{entries}</listBibl></div></back></text></TEI>'
    ).encode()


def paper(text, entries=None):
    return parse_tei(document(f"<div><p>{text}</p></div>", entries), "p")


def ref(text, target=None):
    return f'<ref type="bibr" target="#{target}">{text}</ref>' if target else f'<ref type="bibr">{text}</ref>'


def cited(paper):
    return {r.id: [m.sentence.text for m in r.mentions] for r in paper.references if r.mentions}


def test_header_of_a_sample_paper(sample):
    read = read_tei(sample / "paper-xml" / "train00.xml")
    assert (read.id, read.year, len(read.authors), len(read.keywords)) == ("train00", 2016, 2, 2)
    assert read.abstract.startswith(f"This invented paper presents {read.title.split(':')[0]}")
    assert read.body.endswith("a little easier.") and read.abstract not in read.body


def test_target_wins_over_the_printed_number():
    assert list(cited(paper(ref("[6]", "b4")))) == ["b4"]


def test_each_mention_goes_to_its_own_entry():
    read = paper(
        f'One <ref coords="1,2" target="#b1" type="bibr">(Elm &amp; Ash)</ref>. Ten {ref("[11]", "b10")}.'
    )
    assert cited(read) == {"b1": ["One (Elm & Ash)."], "b10": ["Ten [11]."]}
    mention = read.references[1].mentions[0]
    assert mention.sentence.text[slice(*mention.span)] == "(Elm & Ash)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"A {ref('[1]', 'b0')} b {ref('[3]')} c {ref('[5]', 'b4')}", ["b0", "b2", "b4"]),
        (f"A {ref('[2]', 'b2')} b {ref('[3]')} c {ref('[5]', 'b5')}", ["b2", "b3", "b5"]),
        (f"A {ref('[1]', 'b0')} b {ref('[3]')} c {ref('[5]', 'b5')}", ["b0", "b5"]),  # the numbering shifts
        (f"A {ref('[1]', 'b0')} b {ref('[99]')}", ["b0"]),
        (f"A {ref('[1]', 'b0')} in {ref('[0, 4]')}", ["b0"]),
        (f"A {ref('[1]', 'b0')} of width {ref('4,')}", ["b0"]),
        (f"A {ref('(Alder, 2020)', 'b0')} b {ref('[3]')}", ["b0"]),  # the paper cites by author
        (f"A {ref('[2]', 'b1')}- {ref('[5]', 'b4')}", ["b1", "b2", "b3", "b4"]),
    ],
)
def test_unlinked_numbers_are_linked_only_where_certain(text, expected):
    assert list(cited(paper(text))) == expected


@pytest.mark.parametrize(
    ("callout", "expected"),
    [
        ("(Élm, 2019)", ["b0"]),
        ("Elm and Ash (2019)", ["b1"]),
        ("(Elm et al., 2019b)", ["b3"]),
        ("(Elm et al., 2019)", []),
        ("(Elm, 2018)", []),
    ],
)
def test_unlinked_authors_are_linked_only_where_certain(callout, expected):
    teams = [["Elm"], ["Elm", "Ash"], ["Elm", "Ash", "Oak"], ["Elm", "Oak", "Yew"]]
    entries = "".join(entry(f"b{i}", authors=team, year=2019) for i, team in enumerate(teams))
    assert list(cited(paper(f"See {ref(callout)}.", entries))) == expected


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("First. It works.{} Next one.", "It works.[1]"),
        ("First. It works. {} Next one.", "It works. [1]"),
        ("First. It works. {}", "It works. [1]"),
        ("First. {} showed this. Next.", "[1] showed this."),
        ("First. Elm et al. {} Use Fig. A well. Next.", "Elm et al. [1] Use Fig. A well."),
        ("First. It <hi>works {}</hi> well. Next.", "It works [1] well."),
        ("<s>First.</s><s>it works. Truly {}.</s><s>Next.</s>", "it works. Truly [1]."),
        ("First.\n\t\tIt\n   works {}.", "It works [1]."),
    ],
)
def test_a_mention_keeps_its_sentence(text, sentence):
    assert cited(paper(text.format(ref("[1]", "b0")))) == {"b0": [sentence]}


def test_contexts_mark_the_target_and_its_company():
    read = paper(f"Both {ref('[1,', 'b0')}{ref('2]', 'b1')} beat {ref('[3]', 'b2')} easily.")
    assert read.references[0].contexts() == ["Both @ # beat # easily."]
    assert read.references[2].contexts(words=1) == ["beat @ easily."]
    assert [(r.mentions[0].group_size, r.mentions[0].sentence.callouts) for r in read.references[:3]] == [
        (2, 3), (2, 3), (1, 3),
    ]  # fmt: skip


def test_subsections_take_their_chapters_kind():
    heads = [
        ("1", "Introduction"),
        ("2", "Kettles"),
        ("2.1", "Motivation"),
        ("3", "Results"),
        ("3.1", "Methods"),
    ]
    body = "".join(
        f'<div><head n="{n}">{head}</head><p>So {ref("[1]", "b0")}.</p></div>' for n, head in heads
    )
    mentions = parse_tei(document(body), "p").references[0].mentions
    assert [m.section.kind for m in mentions] == [
        "introduction",
        "method",
        "method",
        "experiments",
        "experiments",
    ]
    assert [m.position for m in mentions] == [0, 0.2, 0.4, 0.6, 0.8]


def test_titles_under_monogr_and_the_list_length():
    book = '<monogr><title level="m">A book</title></monogr>'
    entries = (
        f'{entry("b0")}<biblStruct xml:id="b1"><analytic><title/></analytic>{book}</biblStruct>'
        f'<biblStruct xml:id="b2">{book}</biblStruct>'
    )
    read = paper(f"See {ref('[3]', 'b2')} and {ref('[9]', 'b8')}.", entries)
    assert [r.title for r in read.references] == ["A title", "A book", "A book"]
    assert list_length(read) == 2 and list(cited(read)) == ["b2"]


def test_ids_of_another_form_go_by_order():
    read = paper(ref("x", "second"), entry("first") + entry("second"))
    assert list(cited(read)) == ["second"] and positions(read).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("content", "gap"),
    [
        (document("<p>Text.</p>"), "no callouts"),
        (document(""), "no body"),
        (document("", ""), "no bibliography"),
    ],
)
def test_what_is_missing_is_named(content, gap):
    assert gap in parse_tei(content, "p").gap


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (document("")[:200], "well-formed"),
        (b"", "well-formed"),
        (b"<html/>", "not TEI"),
        (b"<a>" * 999, "depth"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.xml").write_bytes(content)
    with pytest.raises(UserError, match=rf"bad\.xml.*{cause}"):
        read_tei(tmp_path / "bad.xml")


def test_an_oversized_file_is_refused(sample, monkeypatch):
    monkeypatch.setattr(reader, "MAX_BYTES", 1000)
    with pytest.raises(UserError, match="limit"):
        read_tei(sample / "paper-xml" / "train00.xml")


def test_entities_read_no_file(tmp_path):
    (tmp_path / "private").write_text("secret")
    prologue = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'.encode()
    with pytest.raises(UserError, match="Entity 'x'"):
        parse_tei(prologue + document("<p>&x;</p>"), "p")


prose = st.text("aB .,;-[]()1\né", max_size=12)
callouts = st.integers(0, 19).map(lambda i: (i, ref(f"C{i}", f"b{i}")))


@given(st.lists(st.tuples(prose, callouts, st.sampled_from(["{}", "<hi>{}</hi>", "<s>{}</s>"])), max_size=8))
def test_every_linked_callout_is_found_in_its_sentence(parts):
    read = paper("".join(wrap.format(text + callout) for text, (_, callout), wrap in parts))
    for index in {index for _, (index, _), _ in parts}:
        assert f"C{index}" in [m.sentence.text[slice(*m.span)] for m in read.references[index].mentions]


def test_a_caption_split_into_sentences_keeps_its_callouts():
    caption = "<figure type='table'><figDesc><p><s>Scores as in [3], on [0, 1].</s></p></figDesc></figure>"
    read = parse_tei(document(f"<div><p>See {ref('[1]', 'b0')}.</p></div>{caption}"), "p")
    assert cited(read) == {"b0": ["See [1]."], "b2": ["Scores as in [3], on [0, 1]."]}


@pytest.mark.parametrize(
    ("earlier", "heading", "kind"),
    [
        ('<head n="5">Conclusion</head>', "B Proofs", "appendix"),
        ('<head n="5">Conclusion</head>', "B. Open Problems", "conclusion"),
        ("<head>Results</head>", "supplement 2).", "experiments"),
        ('<head n="1">Introduction</head>', "2 Mining the Literature Graph", "method"),
        ('<head n="1">Introduction</head>', "2 Literature Review", "related"),
    ],
)
def test_headings_that_look_like_others(earlier, heading, kind):
    read = parse_tei(document(f"<div>{earlier}</div><div><head>{heading}</head><p>Text.</p></div>"), "p")
    assert read.paragraphs[0].section.kind == kind


def test_what_every_mention_repeats_is_cut_to_a_limit():
    endless = "".join(f"and then {ref('[1]', 'b0')} " for _ in range(2000))
    crowd = ref("Ash 2020 ", "b1") * 500 + ref("word " * 900, "b2")
    read = parse_tei(document(f"<div><head>{'word ' * 900}</head><p>{endless}</p><p>{crowd}</p></div>"), "p")
    mentions = [mention for reference in read.references for mention in reference.mentions]
    assert len(read.references[0].mentions) == 2000 and read.references[2].mentions
    assert max(len(mention.sentence.text) for mention in mentions) <= 10_000
    assert max(mention.group[1] - mention.group[0] for mention in mentions) == 1000
    assert len(mentions[0].section.heading) == 2000


def test_ranges_count_toward_the_limit_on_citations(monkeypatch):
    monkeypatch.setattr(reader, "MAX_MENTIONS", 9)
    assert len(cited(paper('<ref type="bibr">[1-9]</ref>'))) == 9
    with pytest.raises(UserError, match="limit of 9 citations"):
        paper('<ref type="bibr">[1-10]</ref>')


def test_an_entry_within_an_entry_is_read_once():
    nested = "<biblStruct><note><listBibl>" * 50 + entry("inner") + "</listBibl></note></biblStruct>" * 50
    assert len(paper("", nested).references) == 1


def test_a_no_break_space_is_a_space():
    assert paper("In\xa0this\xa0 paper").paragraphs[0].text == "In this paper"
