# The design of MM-tau-p² (arXiv 2603.09643). It needs OPENAI_API_KEY, and it is expensive:
# see the estimate first, with --dry-run. The models are the paper's own. Where OpenAI has retired
# one, mmtau says so: name another with --agent, --caller, --grader or --judge.
domain: [retail, telecom]
tasks: tau2
split: test
modality: [text, voice]
channel: phone
two_way: true
persona: [none, easy, hard]
injection: [none, static, dynamic]
agent: [openai/gpt-4.1, openai/gpt-5]
# One caller for both agents, so that they are compared on equal terms.
caller: openai/gpt-4.1
grader: openai/gpt-4.1
judge:
  - {model: openai/gpt-4.1, per_turn: true}
  - {model: openai/gpt-5, per_turn: true}
