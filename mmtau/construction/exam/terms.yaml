# What a kit offers and demands, unless `--terms` names a file with other values.
menu:
  gpt-4.1: {model: openai/gpt-4.1, price: {input: 2, output: 8}}
  gpt-4.1-mini: {model: openai/gpt-4.1-mini, price: {input: 0.4, output: 1.6}}
  gpt-4.1-nano: {model: openai/gpt-4.1-nano, price: {input: 0.1, output: 0.4}}
budget: 0.05
questions: 20
practice_runs: 5
allowance: 5
tasks: 60
samples: 8
