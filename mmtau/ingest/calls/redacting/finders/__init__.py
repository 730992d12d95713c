"""Each module finds some kinds of personal value in a passage.

The finders of `mmtau.fields` never guess, and leave out a malformed or corrected value. These add
looser rules to them, since a card number with one digit misheard must still be removed.
"""
