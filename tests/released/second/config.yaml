# mmtau run config.yaml

tasks: scenarios.csv
criteria: criteria.yaml
modality: text  # or [text, voice]

# Your agent: where it is, what to send it, and where its reply has the words and the tool calls.
agent:
  name: pharmacy
  model: http://127.0.0.1:8200/chat
  api:
    body:
      session: ${conversation}
      utterance: ${text}
    reply:
      text: speech
      tool_calls: "actions[].{name: tool, arguments: input, result: output, error: problem}"

# Its own backend: what its tools do, and the requests to make before and after each call.
backend:
  irreversible: [refill]  # needs the caller's consent
  identifies: [find_prescription]  # establishes who is calling
  reset: http://127.0.0.1:8200/test/reset
  check:
    url: http://127.0.0.1:8200/test/audit
    body:
      caller: ${facts}

# Your own kinds of value, which must be heard exactly.
fields:
  rx_number: {pattern: "RX-#######"}
  drug: {file: drugs.txt}
