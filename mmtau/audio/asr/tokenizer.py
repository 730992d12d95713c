"""Converts between text and Whisper's tokens, given only the checkpoint's list of tokens."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

# How Whisper cuts text into words before it looks them up. No token spans two of these.
_WORD = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"

# Whisper uses these for annotations such as "[music]". OpenAI's decoder suppresses them too.
_SYMBOLS = '"#()*+/:;<=>@[\\]^_`{|}~「」『』♩♪♫♬♭♮♯'
_SYMBOL_RUNS = "<< >> <<< >>> -- --- -( -[ (' (\" (( )) ((( ))) [[ ]] {{ }} ♪♪ ♪♪♪"
_MUSIC_NOTE_START = "♪".encode()[:2]  # The first bytes of ♪, ♫ and the like.
_MULTILINGUAL_END = 50257  # The id of the end token. In English-only models it is one less.


def is_multilingual(vocabulary: Sequence[str]) -> bool:
    """Whether the model knows other languages than English, as those named `.en` don't."""
    return vocabulary.index("<|endoftext|>") == _MULTILINGUAL_END


class Tokenizer:
    """Whisper's tokens. The text tokens come first, then `end`, then the control tokens."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._vocabulary = vocabulary
        self.end = vocabulary.index("<|endoftext|>")
        # A vocabulary writes each byte as one character. Its first 256 tokens are those characters:
        # the visible bytes in order, and then the others.
        order = sorted(range(256), key=lambda byte: byte == 32 or not chr(byte).isprintable())
        to_byte = dict(zip(map(ord, vocabulary[:256]), order, strict=True))
        self._bytes = [
            token.translate(to_byte).encode("latin-1") for token in vocabulary[: self.end]
        ]
        self._ids = {token: index for index, token in enumerate(self._bytes)}

    def encode(self, text: str) -> list[int]:
        """The text's tokens. Text that looks like a control token stays text."""
        return list(self._encoding.encode_ordinary(text))

    def decode(self, tokens: Sequence[int]) -> str:
        """The text that the text tokens spell."""
        return b"".join(self._bytes[token] for token in tokens).decode(errors="replace")

    def prompt(self, earlier: Sequence[int] = (), language: str = "en") -> list[int]:
        """The tokens that ask for a transcript in a language, following the `earlier` text."""
        task = [self.languages[language], self._control("<|transcribe|>")] if self.languages else []
        request = [self.start, *task, self._control("<|notimestamps|>")]
        return [self._control("<|startofprev|>"), *earlier, *request] if earlier else request

    @cached_property
    def start(self) -> int:
        """The token after which Whisper names the clip's language."""
        return self._control("<|startoftranscript|>")

    @cached_property
    def languages(self) -> dict[str, int]:
        """Each language's token, by its code, such as `es`. Empty for an English-only model."""
        if not is_multilingual(self._vocabulary):
            return {}
        tokens = range(self.start + 1, self._control("<|translate|>"))
        return {self._vocabulary[token].strip("<|>"): token for token in tokens}

    @cached_property
    def suppressed(self) -> list[int]:
        """The tokens that Whisper may not write: annotations and control tokens."""
        marks = {mark.encode() for mark in (*_SYMBOLS, *_SYMBOL_RUNS.split())} | {_MUSIC_NOTE_START}
        banned = {b" -", b" '", *marks, *(b" " + mark for mark in marks)}
        annotations = sorted(self._ids[token] for token in banned if token in self._ids)
        return [*annotations, *range(self.end + 1, len(self._vocabulary))]

    @property
    def suppressed_at_start(self) -> list[int]:
        """The tokens that a transcript may not begin with: a lone space, and the end."""
        return [self._ids[b" "], self.end]

    def _control(self, name: str) -> int:
        return self._vocabulary.index(name, self.end)

    @cached_property
    def _encoding(self) -> Any:
        from tiktoken import Encoding

        return Encoding("whisper", pat_str=_WORD, mergeable_ranks=self._ids, special_tokens={})
