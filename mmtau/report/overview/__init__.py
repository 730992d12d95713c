"""The first screen of a report, in words that the terminal and the page share."""
