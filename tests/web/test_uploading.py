import io

import pytest
from contents import grades
from small_college import TRANSCRIPT_HEADER
from visiting import figures, text, visiting

NEW_GRADE = f"{TRANSCRIPT_HEADER}S1,Computing,2023 Fall,CS 101,Programming in Python,3,C\n".encode()


@pytest.fixture
def visitor(college):
    with visiting(college) as visitor:
        yield visitor


def test_a_changed_choice_is_previewed_before_it_is_loaded(visitor, college):
    url = visitor.upload("transcripts", NEW_GRADE)
    page = visitor.proceed(url, "load", replace="on")
    assert "nothing is stored yet" in text(page)
    assert "removed S2" in text(page.find(id="changes"))
    assert grades(college, "S1")["CS 101"] == "A"
    visitor.proceed(url, "discard")
    visitor.page(url, 404)
    assert list(college.folder.glob("uploads/*")) == []


def test_a_files_name_stays_text_and_inside_the_workspace(visitor, college):
    url = visitor.upload("transcripts", NEW_GRADE, "../../<img class=planted>é.csv")
    assert [path.parent.name for path in college.folder.parent.rglob("*planted*")] == ["file"]
    assert figures(visitor.proceed(url, "load"))["Loaded"] == "1"
    assert grades(college, "S1")["CS 101"] == "C"
    history = visitor.page("/data")
    assert "planted" in text(history) and history.select(".planted") == []
    assert list(college.folder.rglob("*planted*")) == []


@pytest.mark.parametrize(("content", "name"), [(b"", "empty.csv"), (bytes(range(256)), "broken.xlsx")])
def test_an_unreadable_file_says_what_is_wrong(visitor, college, content, name):
    problem = text(visitor.page(visitor.upload("courses", content, name)).select_one(".problem"))
    assert name in problem
    assert str(college.folder) not in problem


def test_an_upload_needs_a_file_and_a_kind(visitor):
    for form in ({"kind": "courses"}, {"kind": "other", "file": (io.BytesIO(b"a"), "a.csv")}):
        assert visitor.post("/data/uploads", data={"token": visitor.token(), **form}).status_code == 400


def test_undo_takes_back_only_the_commit_that_was_shown(visitor, college):
    response = visitor.post("/data/undo", data={"token": visitor.token(), "generation": "g-older"})
    assert (response.status_code, len(college.history())) == (400, 1)
    assert "Nothing was undone" in response.text


def test_uploads_past_a_limit_are_refused_and_not_kept(visitor, college, monkeypatch):
    def send():
        form = {"token": visitor.token(), "kind": "transcripts", "file": (io.BytesIO(NEW_GRADE * 100), "a.csv")}
        return visitor.post("/data/uploads", data=form).text

    with monkeypatch.context() as patch:
        patch.setitem(visitor.app.config, "UPLOAD_BYTES", 1024)
        assert "Gzip the file" in send()
    with monkeypatch.context() as patch:
        patch.setattr("competrace.app.web.upload_job.Upload.running", set("abcd"))
        assert "4 uploads are being read" in send()
    monkeypatch.setattr("competrace.app.web.upload_job.MAX_WAITING_MEGABYTES", -1)
    assert "Load or discard some" in send()
    assert list(college.folder.glob("uploads/*")) == []
