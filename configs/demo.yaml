# What `mmtau run` does with no arguments: a loss by voice, its cause, and a fix (docs/demo.md).
# Both agents follow rules. The first has a weakness on purpose: it transfers the call at the
# first mishearing. The second is the same agent with that fixed.
agent: [reference-gives-up, reference]
domain: telecom
data_version: 2
tasks: hard
limit: 12
modality: [text, voice]
channel: cafe
# The rules, and also a model if the run has one. --judge rules leaves the model out.
judge: auto
