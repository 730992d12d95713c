"""Keeps track of the files that a run's imports have left out, or haven't reached."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from mmtau.ingest.calls.sources import Source
from mmtau.runner.calls.privacy import Privacy
from mmtau.seeds import fingerprint
from mmtau.store import WritableStore
from mmtau.store.manifest import CallImport
from mmtau.wording import counted

_SKIPPED_FILES_PER_SAVE = 100


class ImportProgress:
    """A file is known by where it lies, so that july/1.wav can't stand in for a bad june/1.wav."""

    def __init__(self, store: WritableStore, privacy: Privacy) -> None:
        self._store, self._privacy = store, privacy
        earlier = store.manifest().call_import or CallImport()
        self._skipped = dict(earlier.skipped)
        self._names_by_location = {location: name for name, location in earlier.locations.items()}
        self._other_files = set(earlier.other_files)
        if earlier.last_file:
            # It counts as skipped until it is reached, so that another import can't hide the stop.
            files = counted(earlier.files_left, "file")
            reason = f"an import stopped before it, with {files} to go; repeat that import"
            self._skipped[earlier.last_file] = reason

    def imported(self, source: Source) -> None:
        self._forget(source)

    def skipped(self, source: Source, reason: str) -> None:
        self._forget(source)
        name = self._name_for(source)
        self._skipped[name] = self._privacy.reason(reason)
        self._names_by_location[self._location(source)] = name

    def was_no_call(self, source: Source) -> None:
        self._forget(source)
        self._other_files.add(self._privacy.file_name(source))

    def is_save_due(self, files_done: int) -> bool:
        """Each save rewrites the list of skipped files, so a long list makes saves rarer."""
        return files_done % (1 + len(self._skipped) // _SKIPPED_FILES_PER_SAVE) == 0

    def save(self, files_left: Sequence[Source]) -> None:
        locations = {name: location for location, name in self._names_by_location.items()}
        last_file = ""
        if files_left:
            last_file = self._name_for(files_left[-1])
            locations[last_file] = self._location(files_left[-1])
        state = CallImport(
            files_left=len(files_left),
            last_file=last_file,
            skipped=self._skipped,
            locations=locations,
            other_files=tuple(sorted(self._other_files)),
            redaction=self._privacy.record,
        )
        self._store.set_call_import(state)

    def _forget(self, source: Source) -> None:
        if name := self._names_by_location.pop(self._location(source), None):
            del self._skipped[name]

    def _name_for(self, source: Source) -> str:
        """The file's name, or `NAME~2` and so on if a skipped file elsewhere has that."""
        if known := self._names_by_location.get(self._location(source)):
            return known
        name = plain = self._privacy.file_name(source)
        numbers = count(2)
        while name in self._skipped:
            name = f"{plain}~{next(numbers)}"
        return name

    def _location(self, source: Source) -> str:
        """A hash of the file's path from the run, so that the two can be moved together."""
        path = os.path.realpath(source.path)
        with suppress(ValueError):  # On Windows, they may be on different drives.
            path = os.path.relpath(path, self._store.folder.resolve())
        return self._privacy.digest(fingerprint(ascii(path))[:16])
