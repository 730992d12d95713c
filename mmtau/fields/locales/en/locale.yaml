# English is the notation that the parsers read, so it needs no rewriting. Its other words and its
# rules for speech are the Python files beside this one. es/locale.yaml explains the keys.
name: English

signs:
  ".": [dot]
  "_": [underscore]
  "-": [dash]
  "+": [plus]
  "@": [at]
  "/": [slash]
  ":": [colon]
  "?": [question mark]
  "=": [equals]
  "&": [and]
  "%": [percent]
  "'": [apostrophe]

hesitations: um umm uhm uh uhh er err erm ah eh hm hmm
asides: [like, you know, let me see, let's see, let me check, hold on, hang on]
repeatable: >-
  i i'm i've i'd i'll we we're it it's that that's this there there's they they're my the your
  you could would should want need like have has had is was are am to and but so if
  because just when what how why for with about think get got name number phone order email zip
