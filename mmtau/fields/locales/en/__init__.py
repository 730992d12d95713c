"""English: the words that the parsers read, and the rules by which English text is said."""
