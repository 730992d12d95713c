"""Recognises the clips of real calls, and lets a stopped import go on in the middle of a file."""

import hashlib
from typing import Self

from mmtau.audio.engines import with_address
from mmtau.audio.languages import or_english
from mmtau.audio.recognizer_setup import set_up_recognizers
from mmtau.audio.settings import SpeechSettings
from mmtau.audio.speech import Speech
from mmtau.fields.locales import ENGLISH, languages
from mmtau.inputs.settings import validate
from mmtau.seeds import fingerprint
from mmtau.store.memo import Memo

_PREFIX = "clip "


class Transcriber:
    """Use it in `async with`. No recogniser is loaded until a clip needs one.

    People's words never go to the speech cache, which outlives the run. Those of the unfinished
    file are kept in the run's `memo`, or nowhere if that is None.
    """

    def __init__(
        self,
        asr: str,
        hints_file: str | None,
        api_base: str | None,
        memo: Memo | None,
        language: str = ENGLISH,
    ) -> None:
        chosen = {"model": asr, "api_base": api_base} if api_base else asr
        settings = validate(SpeechSettings, {"asr": chosen, "cache": False})
        recognizers = set_up_recognizers({None: with_address(settings.asr, None)}, hints_file)
        recognizers[None].check_language(language)
        self._speech = Speech(settings, recognizers=recognizers, languages=[language], lazy=True)
        # Either side of a real call may slip into English, which mustn't come out translated.
        self._languages = or_english(language)
        self._any_language = tuple(dict.fromkeys([language, *languages()]))
        self.can_find_language = recognizers[None].chooses_language
        """Whether `recognize_any_language` can tell the languages apart, and costs no money."""
        self._identity = (asr, recognizers[None].hints, language)
        self._memo = memo

    async def __aenter__(self) -> Self:
        await self._speech.__aenter__()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._speech.__aexit__(*error)

    @property
    def versions(self) -> dict[str, str]:
        """The recogniser's version, if it was used."""
        return self._speech.versions

    async def recognize(self, audio: bytes) -> str:
        """The words in FLAC audio."""
        key = _PREFIX + fingerprint(self._identity, hashlib.sha256(audio).hexdigest())
        if self._memo and (words := self._memo.get(key)) is not None:
            return words
        words, _ = await self._speech.recognize(audio, languages=self._languages)
        if self._memo:
            self._memo[key] = words
        return words

    async def recognize_any_language(self, audio: bytes) -> str:
        """The words in FLAC audio, in whichever locale's language they are."""
        words, _ = await self._speech.recognize(audio, languages=self._any_language)
        return words

    def forget(self) -> None:
        """Drops the kept words, once their call is stored."""
        if self._memo:
            self._memo.forget(_PREFIX)
