# Is the agent ready for a phone line, and if not, where does the loss arise?
# Name your own agent with --agent; without one, the reference pair runs.
# For easier calls, or to match a baseline that had them, add --tasks builtin --speakers studio.
domain: telecom
data_version: 2
tasks: hard
limit: 24
modality: [text, voice]
speakers: mixed
# From perfect audio down to a phone line, then that line with more and more noise.
channel: [perfect, clean, phone, phone@10, phone@5, phone@0]
# The rules, and also a model if the run has one. --judge rules leaves the model out.
judge: auto
