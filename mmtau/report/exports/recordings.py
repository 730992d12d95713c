"""Copies a run's stereo recordings to a folder, under their conversations' ids."""

import shutil
from pathlib import Path

from mmtau.errors import InputError
from mmtau.store import Store


def write_recordings(store: Store, folder: Path) -> int:
    """Writes `ID.flac` for each call that has a recording, and returns how many there are."""
    recordings = {each.id: each.recording for each in store.conversations() if each.recording}
    if not recordings:
        raise InputError(f"{store.folder} has no stereo recordings: only duplex calls have them")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for conversation_id, recording in recordings.items():
            shutil.copyfile(store.folder / recording, folder / f"{conversation_id}.flac")
    except OSError as error:
        raise InputError(f"{error.filename or folder}: {error.strerror}") from error
    return len(recordings)
