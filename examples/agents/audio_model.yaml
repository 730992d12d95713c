# One model with and without its own ears: is it better than Whisper's transcript?
#   mmtau run examples/agents/audio_model.yaml
limit: 24
modality: [text, voice]
agent:
  - name: reads
    model: gemini/gemini-3.8-flash
  - name: listens
    model: gemini/gemini-3.8-flash
    listens: true
caller: gemini/gemini-3.8-flash
