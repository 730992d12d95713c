# A cheap first step towards `paper` (docs/paper.md): one domain, agent, persona, judge and trial.
# Every other setting is the same, so `mmtau run paper` with the same --out keeps all of its work.
domain: retail
tasks: tau2
split: test
modality: [text, voice]
channel: phone
two_way: true
persona: hard
injection: [none, static, dynamic]
speech:
  caller_voice: default
agent: openai/gpt-4.1
caller: openai/gpt-4.1
grader: openai/gpt-4.1
judge: openai/gpt-4.1
