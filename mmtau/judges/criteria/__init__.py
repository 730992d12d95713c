"""Criteria: the user's own sentences that must hold in every call. See docs/criteria.md.

A *ruling* says whether one call met one criterion. `from_record.py` rules on the criteria that list
phrases or tools, and `by_model.py` on the others.
"""
