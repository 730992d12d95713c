"""The earlier name of phrasebook.py."""

from mmtau.call.participants.reference.phrasebook import Phrase

Line = Phrase  # OLD NAME
