# Fails a pull request in which the agent got worse. This file expects the project at the root of
# the repository, with a good run committed as baseline/run.sqlite.
name: mmtau
on: [pull_request, workflow_dispatch]
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"

      - name: Install mmtau
        env:
          # Where your copy of mmtau is: the path of a wheel, or git+URL@COMMIT.
          MMTAU_SOURCE: ${{ vars.MMTAU_SOURCE }}
        run: pip install "${MMTAU_SOURCE:?set this repository variable to a wheel or git+URL of mmtau}"

      - name: Start the agent
        run: |
          python3 agent/server.py > agent.log 2>&1 &
          timeout 30 sh -c 'until grep -q Listening agent.log; do sleep 0.2; done' || { cat agent.log; exit 1; }

      - name: Call it
        run: mmtau run config.yaml --out runs/ci

      - name: Gate
        run: >-
          mmtau gate runs/ci --baseline baseline --require 'pass_1>=1' --require 'no_dosage_advice>=1'
          --markdown "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: mmtau
          path: runs/ci
