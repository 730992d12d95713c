"""Views of a run: the HTML page, the terminal's tables, exports and data frames.

This package only reads the store. The numbers that it shows come from `mmtau.analysis`.
"""
