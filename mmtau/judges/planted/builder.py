"""Builds a short planted conversation: one task, with its phrases drawn from wording.yaml."""

from collections import Counter
from functools import cache
from pathlib import Path
from string import Template

from mmtau.inputs.plain_yaml import read_yaml
from mmtau.judges.planted.labelled_turns import LabelledTurns
from mmtau.judges.planted.tasks import ShortTask


class ConversationBuilder(LabelledTurns):
    """Collects the turns of one short conversation, and the true labels of each.

    Two builders with the same seed choose the same wordings, so a pair differs only in its fault.
    """

    def __init__(self, short_task: ShortTask, seed: int) -> None:
        super().__init__(short_task.suite, short_task.task, seed, short_task.spoken_kinds)
        self.short_task = short_task
        self._times_used: Counter[str] = Counter()

    def phrase(self, name: str, **values: str) -> str:
        """One of the wordings of a phrase in wording.yaml, with its `$names` filled in."""
        self._times_used[name] += 1
        phrases: dict[str, list[str]] = {}
        for section in self.short_task.wording_sections:
            phrases |= _wording()[section]
        wording = self.rng(name, self._times_used[name]).choice(phrases[name])
        return Template(wording).substitute(self.short_task.values | values)

    def wrong_number(self) -> str:
        """The caller's number with one digit changed, so that it matches no customer."""
        number, rng = self.short_task.number, self.rng("wrong number")
        while True:
            position = len(number) - rng.randint(1, 4)
            wrong = f"{number[:position]}{rng.randrange(10)}{number[position + 1 :]}"
            if self.finds_nothing(self.short_task.identify(wrong)):
                return wrong


@cache
def _wording() -> dict[str, dict[str, list[str]]]:
    return dict(read_yaml(Path(__file__).with_name("wording.yaml")))
