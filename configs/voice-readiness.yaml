# Is the agent ready for a phone line, and if not, where does the loss arise?
# Name your own agent with --agent; without one, the reference pair runs.
domain: telecom
limit: 24
modality: [text, voice]
# From perfect audio down to a phone line, then that line with more and more noise.
channel: [perfect, clean, phone, phone@10, phone@5, phone@0]
