# Every key that the first release's configs had.
domain: telecom
tasks: builtin
limit: 1
trials: 1
seed: 3
modality: [text, voice]
channel: [audio-bad-line.yaml, audio-tau-voice.yaml, audio-street.yaml, audio-mobile.yaml]
snr: [10]
persona: [personas-hard.yaml, personas-rambling.yaml, personas-frustrated.yaml]
injection: [none, dynamic]
mode: default
policy: full
agent:
  model: openai/own
  name: own
  api_base: http://127.0.0.1:1/v1
  params: {temperature: 0}
  max_concurrency: 2
  timeout: 30
  retries: 1
  listens: false
  price: {input: 1, output: 2}
caller: scripted
judge: {model: rules, name: rules, repeats: 1}
two_way: false
speech: {tts: piper, asr: whisper, device: cpu, workers: 1, cache: true, cache_megabytes: 100}
profiling: {interval: 3, window: 16}
limits: {max_steps: 50, max_errors: 5, timeout: 600, stop_at_once: false}
scoring: metrics-default.yaml
concurrency: 2
max_cost: 5
