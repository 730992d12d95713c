# OLD NAME: this whole module. See `MM_TAP` in definitions.py.
from mmtau.metrics.definitions import MM_TAP

GROUPS = {group: tuple(m.metric.name for m in members) for group, members in MM_TAP.groups.items()}


class Composite:
    shared = staticmethod(MM_TAP.scores)
