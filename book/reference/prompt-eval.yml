name: Prompt

on:
  pull_request:
  workflow_dispatch: # started by hand, for a release
    inputs:
      previous:
        description: The tag of the last release
        required: true

permissions:
  contents: read

env:
  BASE: ${{ inputs.previous || format('origin/{0}', github.base_ref) }}
  PROMPTFOO_FAILED_TEST_EXIT_CODE: "0" # a wrong answer is a result, and compare will judge it

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - name: Install
        run: pip install git+URL@COMMIT && npm install --global promptfoo@0.126.0
      - name: Check the bank
        run: evalbank build --check --against "$BASE"
      - name: Look for leaks
        run: evalbank leaks prompts/ promptfooconfig.yaml
      - name: Run the old prompt and the new on this branch's tuning half
        run: |
          git show "$BASE:prompts/main.txt" > base.txt
          promptfoo eval --prompts base.txt prompts/main.txt --no-table --output tuning.json
      - name: Gate
        run: evalbank compare tuning.json --by target --fail-on worse --markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Look once, at release
        if: github.event_name == 'workflow_dispatch'
        run: |
          promptfoo eval --prompts base.txt prompts/main.txt --no-table --output heldout.json \
            --tests bank/heldout.promptfoo.jsonl > /dev/null
          evalbank compare heldout.json --half heldout --fail-on worse --html report.html
      - uses: actions/upload-artifact@v4
        if: always() && github.event_name == 'workflow_dispatch'
        with:
          name: look
          path: |
            report.html
            bank/looks.jsonl
