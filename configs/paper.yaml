# The design of MM-tau-p² (arXiv 2603.09643); docs/paper.md is the guide. It needs OPENAI_API_KEY,
# and it is expensive: see the estimate with --dry-run, and start with `paper-pilot`.
# The models are the paper's own. Where OpenAI has retired one, mmtau says so: name another with
# --agent, --caller, --grader or --judge.
domain: [retail, telecom]
tasks: tau2
split: test
# With two trials, the run can detect a pooled effect of injection of 10 points.
trials: 2
modality: [text, voice]
channel: phone
two_way: true
persona: [none, easy, hard]
injection: [none, static, dynamic]
speech:
  # One voice and pace for all, so that a persona's effect is that of its manner alone.
  caller_voice: default
agent: [openai/gpt-4.1, openai/gpt-5]
# One caller for both agents, so that they are compared on equal terms.
caller: openai/gpt-4.1
grader: openai/gpt-4.1
# The paper judges turn by turn, which costs several times as much. `mmtau judge --per-turn` adds it.
judge: [openai/gpt-4.1, openai/gpt-5]
