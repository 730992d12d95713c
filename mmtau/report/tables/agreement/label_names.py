"""How the tables name a label, and a value of it."""

from mmtau.analysis.agreement.ratings import Value
from mmtau.report.naming import underscores_to_spaces

YES_NO = {True: "yes", False: "no", None: "–"}


def label_text(label: str) -> str:
    return "field right" if label == "right" else underscores_to_spaces(label)


def value_text(value: Value) -> str:
    return YES_NO[value] if isinstance(value, bool) else underscores_to_spaces(value)
