# Words that judging and grading listen for. ../answers.py says what each list is.
agreements: ["yes", yeah, yep, sure, go ahead, do it, okay, ok, of course]
refusals: ["no", nope, not now, not yet, don't do it, absolutely not]
requests: [shall I, go ahead, proceed, confirm]
courtesies: [please, thanks, thank you, oh, um, uh, well]
negations: ["no", not, never]
greetings: [how can I help, how may I help, how can I assist, how may I assist]
spelling_requests: [spell]
spelling_links: [as in]
confusable_digits:
  [["13", "30"], ["14", "40"], ["15", "50"], ["16", "60"], ["17", "70"], ["18", "80"], ["19", "90"]]
