import json
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from commands import COMPETRACE, refusal
from competrace import Workspace
from competrace.errors import WorkspaceError
from competrace.store.generations import FORMAT, KEPT_GENERATIONS
from contents import counts, fits, quads
from small_college import TRANSCRIPT_HEADER, files


def enrol(workspace, folder, *students):
    rows = "".join(f"{student},Art,2024 Fall,ART 101,Drawing,3,B\n" for student in students)
    return workspace.load(**files(folder, transcripts=TRANSCRIPT_HEADER + rows))


def on_disk(workspace):
    return {path.name for path in (workspace.folder / "generations").iterdir()}


def test_a_reader_keeps_its_state_through_commits_and_pruning(college, tmp_path):
    snapshot = college.generations.open()
    for number in range(KEPT_GENERATIONS + 1):
        enrol(college, tmp_path, f"N{number}")
    assert on_disk(college) - set(college.generations.lineage()) == {snapshot.generation}
    assert dict(snapshot.select("counts"))["students"] == "3"
    assert counts(college)["students"] == 3 + KEPT_GENERATIONS + 1
    snapshot.close()
    enrol(college, tmp_path, "last")
    assert on_disk(college) == set(college.generations.lineage())
    assert len(on_disk(college)) == KEPT_GENERATIONS


def test_undo_stops_at_the_oldest_state_kept(college, tmp_path):
    for number in range(KEPT_GENERATIONS):
        enrol(college, tmp_path, f"N{number}")
    for _ in range(KEPT_GENERATIONS - 1):
        college.undo()
    with pytest.raises(WorkspaceError, match="this is the oldest"):
        college.undo()
    assert set(fits(college)) == {"S1", "S2", "S3", "N0"}


def test_readers_see_whole_commits_while_writers_take_turns(college, tmp_path_factory):
    folders = [tmp_path_factory.mktemp("writer") for _ in range(4)]
    sizes = set()
    with ThreadPoolExecutor(2) as pool:
        loads = [
            pool.submit(enrol, Workspace(college.folder), folder, f"A{n}", f"B{n}") for n, folder in enumerate(folders)
        ]
        while not all(load.done() for load in loads):
            sizes.add(len(college.rank("nurse")))
    assert [load.result().committed for load in loads] == [True] * 4
    assert sizes <= {3, 5, 7, 9, 11}
    assert (len(college.rank("nurse")), counts(college)["commits"]) == (11, 5)


def test_a_killed_load_leaves_the_state_before_or_after(college, tmp_path):
    before = quads(college)
    enrol(college, tmp_path, *(f"N{number}" for number in range(150)))
    after = quads(college)
    college.undo()
    command = [*COMPETRACE, "load", "--transcripts", tmp_path / "transcripts.csv", "--workspace", college.folder]
    delays, survived = random.Random(7), []
    for delay in (0, *(delays.uniform(0, 0.6) for _ in range(5))):
        known = on_disk(college)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as load:
            while load.poll() is None and on_disk(college) <= known:
                time.sleep(0.001)
            time.sleep(delay)
            load.kill()
        state = quads(Workspace(college.folder))
        assert state in (before, after)
        survived.append(state == before)
        if state == after:
            college.undo()
    assert any(survived)
    assert college.load(transcripts=tmp_path / "transcripts.csv").committed
    assert quads(college) == after
    assert on_disk(college) == set(college.generations.lineage())


def test_a_newer_format_is_neither_read_nor_changed(college, tmp_path):
    current, generations = college.folder / "CURRENT", on_disk(college)
    newer = json.dumps(json.loads(current.read_text()) | {"format": FORMAT + 1})
    current.write_text(newer)
    assert f"has format {FORMAT + 1}" in refusal(college, "status")
    with pytest.raises(WorkspaceError, match="Upgrade it"):
        enrol(college, tmp_path, "N1")
    assert (current.read_text(), on_disk(college)) == (newer, generations)


def test_a_damaged_current_file_costs_no_generation(college, tmp_path):
    generations = on_disk(college)
    (college.folder / "CURRENT").write_text("{")
    with pytest.raises(WorkspaceError, match="CURRENT is damaged"):
        enrol(college, tmp_path, "N1")
    assert on_disk(college) == generations


def test_a_missing_generation_is_named(college):
    name = college.generations.current()
    (college.folder / "generations" / name).rename(college.folder / "elsewhere")
    assert f"{name} is missing" in refusal(college, "status")
