"""Decides what an import keeps of a call and of its file: everything, or what `--redact` allows."""

import hmac
import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mmtau.audio.engines import is_local
from mmtau.drafts import replacing
from mmtau.errors import InputError
from mmtau.fields.locales import ENGLISH
from mmtau.fields.own.definitions import KindDefinition, KindDefinitions
from mmtau.ingest.calls.call import Call
from mmtau.ingest.calls.language_check import other_language_in
from mmtau.ingest.calls.redacting.finders.names import NAME
from mmtau.ingest.calls.redacting.redactor import redact_call, values_in
from mmtau.ingest.calls.sources import Source
from mmtau.inputs.paths import cache_folder, user_path
from mmtau.inputs.plain_yaml import read_yaml
from mmtau.inputs.settings import Settings, validate
from mmtau.records import Turn
from mmtau.seeds import fingerprint
from mmtau.store.manifest import Redaction
from mmtau.wording import language_name

_REASON_NOT_KEPT = "--redact doesn't store the reason; repeat the import to see it"


class Privacy:
    """Keeps everything as it is."""

    record: Redaction | None = None
    """What the run stores, so that a later import is redacted in the same way."""

    def call(self, call: Call, source: Source, number: int) -> Call:
        """The call as it is stored. It is the file's call of that number, from 1."""
        return call

    def check(self, calls: Sequence[Call], source: Source) -> None:
        """Raises InputError if a file's calls can't be made fit to store."""

    def file_name(self, source: Source) -> str:
        return source.name

    def digest(self, digest: str) -> str:
        return digest

    def reason(self, reason: str) -> str:
        """What is stored of why a file was skipped."""
        return reason

    def shown(self, reason: str) -> str:
        """What the terminal shows of why a file was skipped."""
        return reason

    def require_same_as(self, stored: Redaction | None, run: Path) -> None:
        """Raises InputError unless the run's earlier calls were treated in the same way."""
        if stored:
            raise InputError(f"{run} holds redacted calls; add --redact, or use another --out")


class Redacting(Privacy):
    """Removes personal values. Names of files and of calls often are such values, so none is kept.

    A plain hash of a call would let its reader try every PIN until the hash fits. So hashes are
    made with a secret key, which stays in the cache folder and is never in the run.
    """

    record: Redaction

    def __init__(self, config: Path | None) -> None:
        definitions = _own_kinds(config) if config else []
        self._kinds = [definition.kind() for definition in definitions]
        self._key = _secret_key()
        described = sorted(definition.model_dump_json() for definition in definitions)
        self.record = Redaction(
            key_digest=self.digest(""), fields_digest=self.digest(fingerprint(described))
        )

    def call(self, call: Call, source: Source, number: int) -> Call:
        return replace(redact_call(call, self._kinds), name=f"{self.file_name(source)}-{number}")

    def check(self, calls: Sequence[Call], source: Source) -> None:
        for number, call in enumerate(calls, 1):
            said = [*(turn.said for turn in call.turns), *call.heard_again]
            where = f"{source.path}, call {number}: " if len(calls) > 1 else f"{source.path}: "
            require_english(other_language_in(said) or call.language, where)

    def file_name(self, source: Source) -> str:
        # In letters, so that nothing takes it for a number that was left in.
        letters = self.digest(source.name)[:10].translate(str.maketrans("0123456789", "ghjkmnpqrs"))
        return f"file-{letters}"

    def digest(self, digest: str) -> str:
        return hmac.new(self._key, digest.encode(), "sha256").hexdigest()[:32]

    def reason(self, reason: str) -> str:
        return _REASON_NOT_KEPT  # It can quote the file.

    def shown(self, reason: str) -> str:
        """Names stay in what it quotes, since --agent-speaker may need them."""
        for quoted in re.findall(r"'[^']*'", reason):
            for mention, text in values_in([Turn(speaker="agent", said=quoted, heard=quoted)]):
                if mention.kind != NAME:
                    reason = reason.replace(text, f"[{mention.kind}]")
        return reason

    def require_same_as(self, stored: Redaction | None, run: Path) -> None:
        if not stored:
            raise InputError(
                f"{run} was imported without --redact, which can't clean what is already stored; "
                "use another --out, and delete that run"
            )
        if stored.key_digest != self.record.key_digest:
            raise InputError(
                f"{run} was redacted with another key, so its calls can't be told from new ones; "
                f"copy that key to {_key_file()}, or use another --out"
            )
        if stored.fields_digest != self.record.fields_digest:
            raise InputError(
                f"{run} was redacted with other kinds of field; give the same --redact-fields as "
                "before, or use another --out"
            )


def require_english(language: str, where: str = "") -> None:
    """Raises InputError for any other language, whose personal values would be left in."""
    if language != ENGLISH:
        raise InputError(
            f"{where}--redact knows only English, and would leave in what is said in "
            f"{language_name(language)}; redact such calls first, and import them without --redact"
        )


def require_local_recognizer(asr: str, api_base: str | None) -> None:
    """Values are found in the recogniser's words, so it hears them all."""
    if api_base or not is_local(asr):
        raise InputError(
            f"--redact can't be used with the hosted recogniser '{asr}', which would be sent the "
            "speech with its personal values; leave out --asr and --api-base, or name a local one"
        )


class _FieldsKey(Settings):
    fields: KindDefinitions


def _own_kinds(config: Path) -> list[KindDefinition]:
    """The definitions under a config's `fields`. Its other keys are ignored."""
    config = user_path(config)
    written = read_yaml(config)
    keys = written if isinstance(written, dict) else {}
    given = {key: value for key, value in keys.items() if str(key).strip().lower() == "fields"}
    if not any(given.values()):
        raise InputError(f'{config}: it defines no kinds, as fields: {{rx: "RX-#######"}} does')
    definitions = []
    for definition in validate(_FieldsKey, given, config).fields:
        if definition.file and (config.parent / definition.file).exists():
            beside = {"file": str(config.parent / definition.file)}
            definitions.append(definition.model_copy(update=beside).with_file_read())
        else:
            definitions.append(definition.with_file_read())
    return definitions


def _key_file() -> Path:
    return cache_folder() / "redaction.key"


def _secret_key() -> bytes:
    """Reads the key, which is made on first use and which only its owner can read."""
    file = _key_file()
    try:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft:
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_hex())
        key = file.read_bytes().strip()
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}; --redact keeps its key there") from error
    if not key:
        raise InputError(f"{file}: the file is empty; delete it to get a new key")
    return key
