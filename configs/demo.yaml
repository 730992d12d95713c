# What `mmtau run` does with no arguments: the reference pair, in text and on a phone line.
domain: telecom
limit: 24
modality: [text, voice]
channel: phone
