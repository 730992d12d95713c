# Does knowing the caller help? Each persona is run with each way of telling the agent about it.
domain: telecom
data_version: 2
limit: 24
modality: [text, voice]
channel: phone
persona: [easy, hard, frustrated]
injection: [none, static, dynamic]
speech:
  # One voice for all, so that a persona's effect is that of its manner alone.
  caller_voice: default
# The rules, and also a model if the run has one. --judge rules leaves the model out.
judge: auto
