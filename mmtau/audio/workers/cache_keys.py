"""Makes the key under which a speech job's result is cached."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path

import mmtau.audio
from mmtau.audio import hub
from mmtau.audio.engines import versions
from mmtau.audio.languages import speech_locale
from mmtau.audio.workers.jobs import Job, RecognitionJob, SynthesisJob
from mmtau.seeds import fingerprint


def cache_key(job: Job) -> str:
    """A hash of the job's input and locale, mmtau's audio code, and the libraries' versions."""
    locales = []
    if isinstance(job, RecognitionJob):
        job = replace(job, draft="")  # The transcript doesn't depend on it.
        locales = [speech_locale(language).iso_code for language in job.languages]
    elif isinstance(job, SynthesisJob):
        locales = [speech_locale(job.language).model_dump_json()]
    return fingerprint(_code_digest(), _as_json(job), locales)


def source_digest(package: Path) -> str:
    """A hash of the names and contents of a package's code and data files, at any depth."""
    digests = {}
    for file in sorted(package.rglob("*")):
        relative = file.relative_to(package)
        if file.is_file() and "__pycache__" not in relative.parts and not file.name.startswith("."):
            digests[relative.as_posix()] = hub.digest([file])
    return fingerprint(digests)


@cache
def _code_digest() -> str:
    package = Path(mmtau.audio.__file__).parent
    return fingerprint(source_digest(package), versions("av", "numpy", "soundfile", "soxr"))


def _as_json(value: object) -> object:
    """Turns a job into dictionaries and strings. Audio is replaced by its hash."""
    if isinstance(value, bytes):
        return hashlib.sha256(value).hexdigest()
    if isinstance(value, Job):
        return _as_json(vars(value))
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    return repr(value)
