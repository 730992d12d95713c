"""Values that must be exactly right: how they are spoken, found in speech, and compared."""

from mmtau.fields.alignment import word_alignment, word_errors
from mmtau.fields.matching import Kind, critical_kinds, find, mentions, normalize, spans
from mmtau.fields.required import tells
from mmtau.fields.spoken import spoken_form
from mmtau.fields.spoken.listenability import unlistenable

__all__ = [
    "Kind",
    "critical_kinds",
    "find",
    "mentions",
    "normalize",
    "spans",
    "spoken_form",
    "tells",
    "unlistenable",
    "word_alignment",
    "word_errors",
]
