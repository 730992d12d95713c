# Can the judge be trusted? It labels long calls with planted faults, whose true labels are known.
# It needs no key. To rank a model beside the rules: --judge rules --judge openai/gpt-5.4
tasks: planted-hard
limit: 96
judge: rules
