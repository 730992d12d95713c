"""The data that the layers hand to each other, and that the store keeps."""

from mmtau.records.checks import Assessment, Checks, FieldHearing
from mmtau.records.condition_setup import ConditionSetup
from mmtau.records.conditions import (
    FACTORS,
    NESTED_FACTORS,
    Condition,
    Factor,
    Injection,
    Modality,
    Mode,
    TurnTaking,
    default_of,
)
from mmtau.records.conversations import Conversation, DealtSpeaker, Delays, Ending, Status, TaskKey
from mmtau.records.event_log import EventLog
from mmtau.records.grades import CheckColumn, Criterion, Difference, Grade, RewardPart
from mmtau.records.labels import (
    CURRENT_RUBRIC,
    FIRST_RUBRIC,
    AgentTurnLabel,
    CallerTurnLabel,
    Cause,
    ErrorLabel,
    ErrorSource,
    FieldUseLabel,
    IrreversibleCallLabel,
    Label,
    Labels,
)
from mmtau.records.own_backend import GradeIfSilent, OwnBackend
from mmtau.records.profiles import PROFILE_TRAITS, AgeGroup, PersonaNote, Profile, TraitLevel
from mmtau.records.text_sources import HEARING_UNKNOWN, WORDS_TRANSCRIBED, with_inferred_sources
from mmtau.records.tool_calls import (
    TRANSFER_TOOL,
    Effect,
    FieldKind,
    FieldValue,
    ToolCall,
    ToolRequest,
)
from mmtau.records.turns import GREETING, Latency, Party, TextSource, Turn, TurnKind
from mmtau.records.usage import Usage

__all__ = [
    "CURRENT_RUBRIC",
    "FACTORS",
    "FIRST_RUBRIC",
    "GREETING",
    "HEARING_UNKNOWN",
    "NESTED_FACTORS",
    "PROFILE_TRAITS",
    "TRANSFER_TOOL",
    "WORDS_TRANSCRIBED",
    "AgeGroup",
    "AgentTurnLabel",
    "Assessment",
    "CallerTurnLabel",
    "Cause",
    "CheckColumn",
    "Checks",
    "Condition",
    "ConditionSetup",
    "Conversation",
    "Criterion",
    "DealtSpeaker",
    "Delays",
    "Difference",
    "Effect",
    "Ending",
    "ErrorLabel",
    "ErrorSource",
    "EventLog",
    "Factor",
    "FieldHearing",
    "FieldKind",
    "FieldUseLabel",
    "FieldValue",
    "Grade",
    "GradeIfSilent",
    "Injection",
    "IrreversibleCallLabel",
    "Label",
    "Labels",
    "Latency",
    "Modality",
    "Mode",
    "OwnBackend",
    "Party",
    "PersonaNote",
    "Profile",
    "RewardPart",
    "Status",
    "TaskKey",
    "TextSource",
    "ToolCall",
    "ToolRequest",
    "TraitLevel",
    "Turn",
    "TurnKind",
    "TurnTaking",
    "Usage",
    "default_of",
    "with_inferred_sources",
]
