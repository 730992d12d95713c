# How English is synthesised and recognised. mmtau/audio/languages.py explains each key.
synthesizer: piper
voices:
  piper: {caller: en_US-ljspeech-medium, agent: en_US-john-medium}
  kokoro: {caller: af_heart, agent: am_michael}
kokoro_phonemizers: {a: en-us, b: en}
kokoro_phonemes: {r: ɹ, x: k, ɬ: l, ʲ: j}
iso_code: en
whisper_size: base
