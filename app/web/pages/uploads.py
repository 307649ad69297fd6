"""Loading files through the browser: preview, progress, the row report and undo."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....loaders.grades import SCALES
from ....loaders.report import Refusal
from ....loaders.table import DEFAULT_INSTITUTION
from ....workspace.answer import Answer
from ..formats import as_file, wanted_file
from ..paging import page_of_rows
from ..site import desk_if_loaded, site
from ..upload_job import SCHEMAS, Upload

DEFAULTS = {"columns": {}, "institution": None, "grade_scale": "letter", "replace": False}
pages = Blueprint("uploads", __name__, url_prefix="/data")


def _institutions() -> list[str]:
    loaded = desk_if_loaded()
    return list(loaded.reader.institutions.values()) if loaded else []


@pages.get("")
def index() -> str:
    loaded = desk_if_loaded()
    return render_template(
        "data.html",
        generation=loaded and loaded.reader.view.generation,
        history=page_of_rows(loaded.facts("history") if loaded else [], 10),
    )


@pages.post("/uploads")
def receive() -> ResponseReturnValue:
    file, kind = request.files.get("file"), request.form.get("kind", "")
    if file is None or not file.filename or kind not in SCHEMAS:
        abort(400, "Choose a file, and say what it holds.")
    upload = Upload.receive(site().workspace.folder, kind, file.filename, file.stream)
    only, *others = _institutions() or [DEFAULT_INSTITUTION]
    upload.start({"institution": None if others or only == DEFAULT_INSTITUTION else only}, dry_run=True)
    return redirect(url_for("uploads.show", name=upload.name), 303)


@pages.get("/uploads/<name>")
def show(name: str) -> ResponseReturnValue:
    state = Upload(site().workspace.folder, name).state()
    refusals = [Refusal(*refusal) for refusal in state.get("refusals", [])]
    if layout := wanted_file():
        return as_file(Answer(" ".join(Refusal._fields), refusals), layout, "refused rows")
    counts: dict[str, dict[str, int]] = {}
    for kind, action, count in state.get("counts", []):
        counts.setdefault(kind, {})[action] = count
    return render_template(
        "upload_progress.html" if state.get("working") else "upload.html",
        name=name,
        state=state,
        schema=SCHEMAS[state["kind"]],
        counts=counts,
        refusals=page_of_rows(refusals, 10),
        details=page_of_rows(state.get("details", []), 10, "changes"),
        institutions=_institutions(),
        scales=SCALES,
    )


@pages.post("/uploads/<name>")
def proceed(name: str) -> ResponseReturnValue:
    upload, action = Upload(site().workspace.folder, name), request.form.get("action")
    if action == "discard":
        upload.discard()
        return redirect(url_for("uploads.index"), 303)
    state = upload.state()
    choices = _choices(state)
    as_previewed = all(choices[key] == state["choices"].get(key, default) for key, default in DEFAULTS.items())
    upload.start(choices, dry_run=action != "load" or not as_previewed)
    return redirect(url_for("uploads.show", name=name), 303)


def _choices(state: dict[str, Any]) -> dict[str, Any]:
    form = request.form
    picked = {field: form[f"column-{field}"] for field in SCHEMAS[state["kind"]].fields if f"column-{field}" in form}
    changed = {field: header for field, header in picked.items() if header != state.get("columns", {}).get(field, "")}
    return {
        "columns": state["choices"].get("columns", {}) | changed,
        "institution": form.get("institution", state["choices"].get("institution") or "").strip() or None,
        "grade_scale": form["scale"] if form.get("scale") in SCALES else "letter",
        "replace": "replace" in form,
        "skip_bad_rows": "skip" in form,
    }


@pages.post("/undo")
def undo() -> ResponseReturnValue:
    undone = site().workspace.undo(request.form.get("generation") or abort(400, "Say which change to undo."))
    flash(f"Undone: {undone['change']}.")
    return redirect(url_for("uploads.index"), 303)
