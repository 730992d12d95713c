"""`mmtau import` of real calls: reads each file, and stores the calls that the run doesn't have.

A file's calls are stored together or not at all, so repeating the command resumes it.
"""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from mmtau.audio.recordings.stereo import write_flac
from mmtau.audio.recordings.tracks import MonoError
from mmtau.errors import InputError, InputErrors, OutageError
from mmtau.fields.locales import ENGLISH
from mmtau.ingest.calls.call import Call, as_case
from mmtau.ingest.calls.language_check import SecondHearing
from mmtau.ingest.calls.other_files import OtherFiles
from mmtau.ingest.calls.recordings import read_recording
from mmtau.ingest.calls.sources import TRANSCRIPT_SUFFIXES, Source, find_sources
from mmtau.ingest.calls.transcripts.reading import read_transcripts, read_with_recording
from mmtau.judges.case import Case
from mmtau.judges.checks import check
from mmtau.records import ConditionSetup, RealCall, Side
from mmtau.runner.calls.import_progress import ImportProgress
from mmtau.runner.calls.privacy import Privacy, Redacting, require_english, require_local_recognizer
from mmtau.runner.calls.transcriber import Transcriber
from mmtau.runner.execution import judge_imported
from mmtau.runner.planning.config import Config
from mmtau.runner.planning.config.language_setting import require_locale
from mmtau.runner.planning.file_locations import finding_files
from mmtau.runner.progress import tell, tracking
from mmtau.runner.resume import new_manifest
from mmtau.store import WritableStore, write_run
from mmtau.store.manifest import CallImport, Trial
from mmtau.wording import counted, language_name

_CLIPS_HEARD_AGAIN = 2
_WHY_NOT_MONO = (
    "so nothing shows who speaks. Export it with each party on a channel of its own, or put a "
    "transcript with speakers beside it, under the same name"
)


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """The flags of `mmtau import` that apply to real calls."""

    agent_channel: Side = "right"
    agent_speakers: tuple[str, ...] = ()
    language: str = ENGLISH
    asr: str = "whisper"
    asr_hints: str | None = None
    api_base: str | None = None
    redact: bool = False
    redact_fields: Path | None = None
    """A config that defines more kinds of value to redact."""


class _BadFileError(Exception):
    """One file can't be imported. The message is the reason, without the file's name."""


class _NoCallError(Exception):
    """The file is plainly something else than a call, so no call is lost with it."""


async def import_calls(paths: Sequence[Path], folder: Path, options: ImportOptions) -> None:
    """Adds the calls at these paths to the run in `folder`, and has the new ones judged."""
    sources = find_sources(paths)
    require_locale(options.language)
    privacy = Privacy()
    if options.redact:
        require_english(options.language)
        require_local_recognizer(options.asr, options.api_base)
        privacy = Redacting(options.redact_fields)
    with write_run(folder) as store:
        # The memo would hold the recogniser's words before they are redacted.
        memo = None if privacy.record else store.memo()
        transcriber = Transcriber(
            options.asr, options.asr_hints, options.api_base, memo, options.language
        )
        _start_run(store, privacy)
        store.remove_unused_recording()
        async with transcriber:
            await _Importer(store, options, transcriber, privacy, sources).import_all()
        store.remove_unused_recording()
        with finding_files(folder, {}):
            await judge_imported(store)


def _start_run(store: WritableStore, privacy: Privacy) -> None:
    if earlier := store.manifest().call_import:
        privacy.require_same_as(earlier.redaction, store.folder)
        return
    if store.condition_setups():
        raise InputError(f"{store.folder} holds a run of another kind; use another --out")
    call_import = CallImport(redaction=privacy.record)
    manifest = new_manifest(Config(), origin="import", config={}, call_import=call_import)
    store.set_plan(manifest, [], [], [])


class _Importer:
    """Takes one file after another through `_read`, `privacy` and `_save`."""

    def __init__(
        self,
        store: WritableStore,
        options: ImportOptions,
        transcriber: Transcriber,
        privacy: Privacy,
        sources: Sequence[Source],
    ) -> None:
        self._store, self._options, self._transcriber = store, options, transcriber
        self._privacy, self._sources = privacy, sources
        self._other_files = OtherFiles(sources)
        stored = store.real_calls()
        self._task_ids = set(stored)
        self._files = {each.file_digest: each for each in stored.values()}
        self._digests = {each.digest for each in stored.values()}
        self._in_another_language = 0
        """How many of the recordings the run already has, as recognised in another language."""

    async def import_all(self) -> None:
        """Raises InputError if no file could be used."""
        sources, before = self._sources, len(self._task_ids)
        problems, files_used = [], 0
        progress = ImportProgress(self._store, self._privacy)
        with tracking("Importing", len(sources)) as tracker:
            for done, source in enumerate(sources):
                if progress.is_save_due(done):
                    progress.save(files_left=sources[done:])
                try:
                    await self._import_file(source, tracker.partway)
                    progress.imported(source)
                    files_used += 1
                    if self._privacy.record:
                        tell(f"{source.path} is stored as {self._privacy.file_name(source)}")
                except _NoCallError:
                    progress.was_no_call(source)
                    tell(f"Left out {source.path}, which is no call")
                except _BadFileError as error:
                    progress.skipped(source, str(error))
                    problems.append(f"{source.path}: {self._privacy.shown(str(error))}")
                    if len(sources) > 1:
                        tell(f"Skipped {problems[-1]}")
                tracker.advance(spent=0, failed=False)
        self._transcriber.forget()
        progress.save(files_left=[])
        if not files_used:
            none_usable = [f"none of the {len(sources)} files could be imported"]
            raise InputErrors(problems if len(sources) == 1 else none_usable)
        if self._in_another_language:
            tell(
                f"Left as they are: {counted(self._in_another_language, 'recording')} that the run "
                "has in another language. To recognise them again, use another --out."
            )
        added = counted(len(self._task_ids) - before, "new call")
        skipped = f", and skipped {counted(len(problems), 'file')}" if problems else ""
        tell(f"Imported {added}{skipped}. The run has {len(self._task_ids):,}.")

    async def _import_file(self, source: Source, on_progress: Callable[[float], None]) -> None:
        # A file that is given alone is meant as a call, so the user gets the reason if it is none.
        may_be_no_call = len(self._sources) > 1
        if may_be_no_call and self._other_files.is_document(source):
            raise _NoCallError
        try:
            digest = self._privacy.digest(await asyncio.to_thread(source.digest))
            if stored := self._files.get(digest):
                self._require_same_channel(stored)
                self._in_another_language += stored.recognized_as not in (
                    None,
                    self._options.language,
                )
                if self._options.agent_speakers and not stored.agent_channel:
                    self._require_same_speakers(stored, await self._read(source, on_progress))
                return
            calls = await self._read(source, on_progress)
            await asyncio.to_thread(self._privacy.check, calls, source)
        except InputError as error:
            # An error that doesn't name the file, such as a missing model, would hit every file.
            if not str(error).startswith(str(source.path)):
                raise
            if may_be_no_call and self._other_files.is_note_or_list(source, error):
                raise _NoCallError from error
            raise _BadFileError(str(error).removeprefix(str(source.path)).lstrip(":, ")) from error
        except OutageError as error:
            raise OutageError(f"{source.path}: {error}. Repeat the command to resume") from error

        with self._store.transaction():
            self._store.add_versions(self._transcriber.versions)
            for number, call in enumerate(calls, 1):
                origin = self._origin(call, source, digest)
                if origin.digest not in self._digests:
                    self._digests.add(origin.digest)
                    storable = await asyncio.to_thread(self._privacy.call, call, source, number)
                    self._save(await self._as_case(storable, origin))
                    self._files[digest] = origin
        self._transcriber.forget()

    async def _read(self, source: Source, on_progress: Callable[[float], None]) -> list[Call]:
        """Has the reader for the file's kind read it."""
        agents, language = self._options.agent_speakers, self._options.language
        if source.path.suffix.lower() in TRANSCRIPT_SUFFIXES:
            return await asyncio.to_thread(read_transcripts, source, agents, language)
        if not source.is_audio:
            raise InputError(f"{source.path}: not a recording, nor a transcript of a known kind")
        try:
            return [await self._read_stereo(source, on_progress)]
        except MonoError as error:
            if source.transcripts:
                return [await asyncio.to_thread(read_with_recording, source, agents, language)]
            raise InputError(f"{error}, {_WHY_NOT_MONO}") from error

    async def _read_stereo(self, source: Source, on_progress: Callable[[float], None]) -> Call:
        options, transcriber, again = self._options, self._transcriber, None
        if transcriber.can_find_language:
            clips = None if options.redact else _CLIPS_HEARD_AGAIN
            again = SecondHearing(transcriber.recognize_any_language, clips)
        channel, recognize = options.agent_channel, transcriber.recognize
        call = await read_recording(
            source, channel, recognize, on_progress, options.language, again
        )
        # Under --redact, `Privacy.check` says why no other language will do.
        if call.language != options.language and not options.redact:
            raise InputError(
                f"{source.path}: its caller speaks {language_name(call.language)}; repeat the "
                f"import with --language {call.language}"
            )
        return call

    def _origin(self, call: Call, source: Source, file_digest: str) -> RealCall:
        channel = call.audio.agent_channel if call.audio else None
        return RealCall(
            file=self._privacy.file_name(source),
            file_digest=file_digest,
            digest=self._privacy.digest(call.digest),
            agent_channel=channel,
            recognized_as=call.language if channel else None,
            caller_sound=call.caller_sound,
            holds_ms=call.holds_ms,
        )

    async def _as_case(self, call: Call, origin: RealCall) -> Case:
        """Stores the call's audio first, so that no stored call can point at a missing file."""
        recording = None
        if call.audio:
            write = partial(write_flac, call.audio.blocks())
            recording = await asyncio.to_thread(self._store.add_recording, write)
        return as_case(call, self._new_task_id(call.name), origin, recording)

    def _new_task_id(self, name: str) -> str:
        """The name, or `NAME~2` and so on if another call has it."""
        task_id, numbers = name, count(2)
        while task_id in self._task_ids:
            task_id = f"{name}~{next(numbers)}"
        self._task_ids.add(task_id)
        return task_id

    def _save(self, case: Case) -> None:
        condition = case.conversation.condition
        trial = Trial(condition, case.task.id, number=0)
        setup = ConditionSetup(condition=condition, policy="", full_policy="")
        self._store.extend_plan([setup], [(condition.domain, case.task, False)], [trial])
        conversation = case.conversation.model_copy(update={"id": trial.id})
        self._store.add_conversation(conversation, check(case))

    def _require_same_channel(self, stored: RealCall) -> None:
        if stored.agent_channel not in (None, self._options.agent_channel):
            raise InputError(
                f"{self._store.folder} has {stored.file} with the agent on the "
                f"{stored.agent_channel}; to change that, use another --out"
            )

    def _require_same_speakers(self, stored: RealCall, calls: Sequence[Call]) -> None:
        if any(self._privacy.digest(call.digest) not in self._digests for call in calls):
            raise InputError(
                f"{self._store.folder} has {stored.file} with other speakers as the agent; to "
                "change that, use another --out"
            )
