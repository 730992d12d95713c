"""Measures whether judges can be trusted.

A *rater* is anyone who labels conversations: a judge, a person, or the known truth of planted
conversations. Raters are compared with each other, and with what the record of a call proves.
"""
