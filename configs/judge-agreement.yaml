# Judges against known truth: conversations with planted faults, each with its clean twin.
# It needs no key. To score a model beside the rules: --judge rules --judge openai/gpt-5.4
tasks: planted
limit: 240
judge: rules
