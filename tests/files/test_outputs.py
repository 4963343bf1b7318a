import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialogue_pipeline as dp
from dialogue_pipeline.files.outputs import note_about, remove_own, reserve, write_bytes


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    write_bytes(tmp_path / "model.ckpt", b"old")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(dp.InputError, match=r"model\.ckpt: cannot be written \(No space"):
        write_bytes(tmp_path / "model.ckpt", b"new")
    assert (tmp_path / "model.ckpt").read_bytes() == b"old" and not list(tmp_path.rglob("*.part"))


def test_a_file_stays_ours_when_a_write_stops_after_its_record(tmp_path, monkeypatch):
    file, rename = tmp_path / "metrics.json", Path.replace
    write_bytes(file, b"old")

    def interrupted(draft, target):
        if target == file:
            raise KeyboardInterrupt
        return rename(draft, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        write_bytes(file, b"new")
    note_about(file, "1.part").write_bytes(b"left by a killed process")
    with reserve([file]):
        write_bytes(file, b"newer")
    assert file.read_bytes() == b"newer" and not list(tmp_path.rglob("*.part"))


@given(st.lists(st.sampled_from(["write", "remove", "edit", "user removes"]), max_size=8))
def test_whatever_a_user_wrote_last_stays(tmp_path_factory, steps):
    file, expected = tmp_path_factory.mktemp("outputs") / "a [1].json", None
    for number, step in enumerate(steps):
        content, is_users = f"{step} {number}".encode(), (expected or b"").startswith(b"edit")
        if step == "edit":
            file.write_bytes(expected := content)
        elif step == "user removes":
            file.unlink(missing_ok=True)
            expected = None
        elif step == "remove":
            remove_own(file)
            expected = expected if is_users else None
        elif is_users:
            with pytest.raises(dp.InputError):
                write_bytes(file, content)
        else:
            write_bytes(file, expected := content)
        assert (file.read_bytes() if file.exists() else None) == expected
