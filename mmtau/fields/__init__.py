"""Speaks, finds and compares fields: values that must be exactly right, such as a phone number.

Each kind of field is one object in `kinds/`. The kinds share `text/`, which turns text into
tokens, and `parsers/`, which read dates, amounts and the like from tokens. `spoken/` writes text
out for a synthesiser. `locales/` has a folder for each language. The parsers read English, and
`reading/` rewrites any other language in their notation.
"""

from mmtau.fields.alignment import word_alignment, word_errors
from mmtau.fields.kind import Kind
from mmtau.fields.listenability import unlistenable
from mmtau.fields.locales import Locale, languages, locale_named
from mmtau.fields.matching import find, mentions, normalize, spans
from mmtau.fields.pattern_kind import PatternKind
from mmtau.fields.registry import check_critical_kind, critical_kinds, kind_named, register_kind
from mmtau.fields.required_values import tells
from mmtau.fields.spoken.form import spoken_form
from mmtau.fields.text.disfluencies import without_disfluencies
from mmtau.fields.text.language_detection import language_of, language_to_read

__all__ = [
    "Kind",
    "Locale",
    "PatternKind",
    "check_critical_kind",
    "critical_kinds",
    "find",
    "kind_named",
    "language_of",
    "language_to_read",
    "languages",
    "locale_named",
    "mentions",
    "normalize",
    "register_kind",
    "spans",
    "spoken_form",
    "tells",
    "unlistenable",
    "without_disfluencies",
    "word_alignment",
    "word_errors",
]
