import pytest
from corpus.stored import zipped
from invented import invented_texts
from typer.testing import CliRunner

from samehand.cli import app
from samehand.corpus import ReadOptions, read_corpus
from samehand.corpus.withheld import withhold


def labels(corpus, *names):
    columns = (corpus.metadata.get(name, [""] * len(corpus)) for name in names or ("student", "assignment"))
    return dict(zip(corpus.texts, zip(*columns, strict=True), strict=True))


def canvas_page(title, body, head=""):
    return (
        f'<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN">\n<html><head>{head}'
        f"<title>{title}</title></head><body><h1>{title}</h1>"
        f'<div style="width: 600px">{body}</div></body></html>'
    )


def receipt(name, typed="There is no student submission text data for this assignment.", title="Essay 1"):
    return (
        f"Name: {name}\nAssignment: {title}\nDate Submitted: Monday, March 3, 2025 9:14:07 PM EST\n"
        f"Current Grade: Needs Grading\n\nSubmission Field:\n{typed}\n\nComments:\nSorry it is late:\n\n"
        "Files:\n\tOriginal filename: a.txt\n"
    )


MOODLE = {
    "Ann Lee_401_assignsubmission_file/essay.txt": "First.",
    "Bo Ek_402_assignsubmission_onlinetext_/onlinetext.html": "<html><body><p>Second.</p></body></html>",
    "Cy O.-Day_403_assignsubmission_file_my_essay_2.txt": "Third.",
    "Di Wu_404_assignsubmission_file/all.zip": zipped({"drafts/di_12_123456_x.txt": "Fourth."}),
    "Default group_assignsubmission_file/essay.txt": "Fifth.",
}


@pytest.mark.parametrize("way", ["zip", "folder", "in a folder", "in a zip"])
def test_moodle_however_it_is_given(store, way):
    name = "HIST-210-Mid-term essay-77"
    unpacked = {f"{name}/{path}": data for path, data in MOODLE.items()}
    given = {
        "zip": lambda: store({f"{name}.zip": zipped(MOODLE)}) / f"{name}.zip",
        "folder": lambda: store(unpacked) / name,
        "in a folder": lambda: store({f"{name}.zip": zipped(MOODLE)}),
        "in a zip": lambda: store({"all.zip": zipped(unpacked)}) / "all.zip",
    }[way]()
    students = ["Ann Lee", "Bo Ek", "Cy O.-Day", "Di Wu", "Default group"]
    texts = ["First.", "Second.", "Third.", "Fourth.", "Fifth."]
    assert labels(read_corpus([given])) == {
        t: (s, "Mid-term essay") for t, s in zip(texts, students, strict=True)
    }


def test_moodles_namesakes_are_never_taken_for_one(read_folder, tmp_path):
    names = ["A/Ann Lee_1", "A/Ann Lee_2", "B/Ann Lee_3", "A/Bo_4", "B/Bo_5"]
    files = {f"{name}_assignsubmission_file/essay.txt": f"Text {n}." for n, name in enumerate(names)}
    corpus = read_folder(files)
    assert sorted(corpus.metadata["student"]) == ["Ann Lee (1)", "Ann Lee (2)", "Ann Lee (3)", "Bo", "Bo"]
    assert "--metadata" in corpus.warnings[0]


def test_canvas_downloads_side_by_side(store):
    first = {
        "leeann_41_text.html": canvas_page("Week 1: Tides: Ann Lee", "<h1>Mine</h1><p>First.</p>"),
        "ekbo_LATE_42_900_essay_1_2_.txt": "Second.",
        "wudi_43_link.html": canvas_page("Week 1: Tides: Di Wu", "Weiter", '<meta http-equiv="Refresh">'),
    }
    second = {"leeann_LATE_41_901_a.txt": "Third.", "ek_bo42_question_7_902_a.txt": "Fourth."}
    second |= {
        "wudi_43_903_a.txt": "Fifth.",
        "wudi_44_904_a.txt": "Sixth.",
        "LATE_anon_x1Y2z_905_a.txt": "Last.",
    }
    folder = store({"one/submissions.zip": zipped(first), "two/submissions.zip": zipped(second)})
    for inputs in ([folder], sorted(folder.glob("*/*.zip"))):
        corpus = read_corpus(inputs)
        assert labels(corpus) == {
            "Mine\nFirst.": ("Ann Lee", "Week 1: Tides"),
            "Second.": ("ekbo", "Week 1: Tides"),
            "Third.": ("Ann Lee", "two"),
            "Fourth.": ("ekbo", "two"),
            "Fifth.": ("Di Wu", "two"),
            "Sixth.": ("wudi", "two"),
            "Last.": ("anon_x1Y2z", "two"),
        }
        assert "link to work that is kept elsewhere" in corpus.warnings[0]


def test_canvas_uploads_are_known_in_a_renamed_folder(read_folder):
    corpus = read_folder({"w1/ann_41_88001_a.txt": "First.", "w1/bo_42_88002_a.txt": "Second."})
    assert labels(corpus) == {"First.": ("ann", "w1"), "Second.": ("bo", "w1")}


@pytest.mark.parametrize(
    "names",
    [
        ("letter_1801_12_ann.txt", "diary_1802_11_bo.txt"),
        ("scan_20240101_120000_a.txt", "scan_20240102_130000_a.txt"),
        ("notes_ann_backup_2024-01-01-10-00-00.txt", "notes_ann_backup_2024-01-02-10-00-00.txt"),
        ("chapter_1_text.html", "chapter_2_text.html"),
    ],
)
def test_other_numbered_files_are_no_class(read_folder, names):
    corpus = read_folder({name: f"Text {n}." for n, name in enumerate(names)})
    assert (len(corpus), corpus.metadata, corpus.warnings) == (2, {}, ())


def test_blackboard_gives_each_students_last_attempt(read_file):
    ann, again, bo = (
        f"Essay_1_{who}_attempt_2025-03-0{day}-21-14-07"
        for who, day in (("a_lee", 1), ("a_lee", 2), ("bek", 3))
    )
    files = {f"{stem}.txt": receipt("Ann Lee (a_lee)", title="Essay 1/2") for stem in (ann, again)}
    files |= {f"{ann}_a.txt": "Draft.", f"{again}_a.txt": "Final.", f"{again}_b.txt": "Appendix."}
    files[f"{bo}.txt"] = receipt(
        "Bo Ek (bek)", "<p>Typed &amp; sent.</p>\nComments:\n<p>More.</p>", "Essay 1/2"
    )
    corpus = read_file("gradebook.zip", zipped(files), strict=True)
    ann_lee = ("Ann Lee", "Essay 1/2", "2025-03-02 21:14:07", "Ann Lee, Essay 1/2")
    assert labels(corpus, "student", "assignment", "date", "work") == {
        "Final.": ann_lee,
        "Appendix.": ann_lee,
        "Typed & sent.\nComments:\nMore.": ("Bo Ek", "Essay 1/2", "2025-03-03 21:14:07", ""),
    }
    assert "earlier attempt" in corpus.skipped[f"{ann}_a.txt"] and "receipt" in corpus.skipped[f"{ann}.txt"]


def test_blackboard_in_another_language(read_folder):
    def spanish(name, typed):
        head = f"Nombre: {name}\r\nActividad: Ensayo\r\nFecha de envío: lunes\r\n\r\nCampo de envío:\r\n"
        return f"{head}{typed}\r\n\r\nComentarios:\r\nNinguno.\r\n\r\nArchivos:\r\nNinguno.\r\n"

    ana, bo = (f"Ensayo_{who}_intento_2025-03-01-21-14-07" for who in ("ana", "bo"))
    files = {f"{ana}.txt": spanish("Ana Paz (ana)", "No hay texto."), f"{ana}_a.txt": "Subido."}
    corpus = read_folder(files | {f"{bo}.txt": spanish("Bo Ek (bo)", "<p>Escrito.</p>")})
    assert labels(corpus) == {"Subido.": ("Ana Paz", "Ensayo"), "Escrito.": ("Bo Ek", "Ensayo")}


def test_one_title_in_two_courses_is_two_assignments(read_folder):
    corpus = read_folder(
        {f"{c}/Essay_ann_attempt_2025-03-0{n}-21-14-07_a.txt": c for n, c in enumerate("AB", 1)}
    )
    assert labels(corpus) == {"A": ("ann", "A/Essay"), "B": ("ann", "B/Essay")}


def test_a_download_beside_its_unpacked_copy_is_read_once(read_folder):
    corpus = read_folder({"E1.zip": zipped(MOODLE)} | {f"E1/{path}": data for path, data in MOODLE.items()})
    assert (len(corpus), len(corpus.skipped), "work" in corpus.metadata) == (5, 5, False)


DOCX = {
    "word/document.xml": "<document><body><p><r><t>Words.</t></r></p></body></document>",
    "docProps/core.xml": "<core><creator>Ann Lee</creator><lastModifiedBy>Essay Mill</lastModifiedBy></core>",
    "docProps/app.xml": "<Properties><TotalTime>1505</TotalTime></Properties>",
}
ODT = {
    "mimetype": "application/vnd.oasis.opendocument.text",
    "content.xml": "<content><body><p>Words.</p></body></content>",
    "meta.xml": "<document-meta><meta><initial-creator>Ann Lee</initial-creator><creator>Essay Mill</creator>"
    "<editing-duration>P1DT1H4M50S</editing-duration></meta></document-meta>",
}


@pytest.mark.parametrize(("name", "parts"), [("a.docx", DOCX), ("a.odt", ODT)])
def test_a_files_properties_are_metadata_that_is_withheld_with_the_texts(read_file, name, parts):
    corpus = read_file(name, zipped(parts))
    noted = labels(corpus, "created by", "last edited by", "editing time")
    assert noted == {"Words.": ("Ann Lee", "Essay Mill", "1505 min")}
    assert withhold(corpus).metadata == {}


def test_a_flagged_text_is_named_for_the_teacher_and_its_properties_are_not_saved(store, tmp_path):
    texts = invented_texts([3] * 5, words=300)[0]
    invented = {name: texts[3 * k : 3 * k + 3] for k, name in enumerate(("ann", "bob", "cy", "di", "zed"))}

    def essay(student):
        words = invented[student].pop().split()
        body = f"<document><body><p><r><t>{' '.join(words)}.</t></r></p></body></document>"
        return zipped(DOCX | {"word/document.xml": body})

    files = {
        f"Essay {n}/{name.title()}_{n}_assignsubmission_file/a.docx": essay(name)
        for name in ("ann", "bob", "cy", "di")
        for n in range(3)
    }
    files["Essay 1/Bob_1_assignsubmission_file/a.docx"] = essay("zed")
    options = ["--known-column", "student", "--no-excerpts", "-o", tmp_path / "out"]
    shown = CliRunner().invoke(app, list(map(str, ["cluster", store(files), *options]))).stdout
    assert "other work: Bob (Essay 1)" in " ".join(shown.split())
    assert "Essay Mill" in shown
    assert not [path for path in (tmp_path / "out").iterdir() if b"Essay Mill" in path.read_bytes()]


def test_damaged_properties_cost_no_text(store):
    folder = store({"a.docx": zipped(DOCX | {"docProps/core.xml": "<core", "docProps/app.xml": ""})})
    assert read_corpus([folder], ReadOptions(strict=True)).texts == ("Words.",)
