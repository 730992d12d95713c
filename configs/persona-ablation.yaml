# Does knowing the caller help? Who calls is crossed with what the agent is told of them.
domain: telecom
limit: 24
modality: [text, voice]
channel: phone
persona: [easy, hard, frustrated]
injection: [none, static, dynamic]
speech:
  # One voice for all, so that a persona's effect is that of its manner alone.
  caller_voice: default
