# Start bot.py, and then: mmtau run examples/phone_bot/config.yaml

agent:
  name: phone-bot
  model: twilio:http://127.0.0.1:8400/twiml
  params:
    answer_seconds: 60  # It loads Whisper for each call.
domain: telecom
tasks: scenarios.csv
modality: voice
persona: caller.yaml
concurrency: 1
