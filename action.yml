name: clonegate
description: Stops new copied, edited or rewritten Java methods, and annotates them in the pull request.
branding:
  icon: copy
  color: orange

inputs:
  mode:
    description: >-
      check gates the change as the settings say; warn and fail override their mode;
      scan enforces total budgets; retrain fits and publishes the team's model.
    default: check
  base:
    description: A branch, tag or commit to compare with. By default the event tells.
    default: ""
  settings-from:
    description: head, or base for a change that may not loosen its own gate.
    default: head
  upload-sarif:
    description: >-
      true uploads the findings to code scanning, which needs security-events: write and,
      in a private repository, actions: read.
    default: "false"
  model-branch:
    description: Where mode retrain publishes.
    default: clonegate-model
  args:
    description: Further flags for clonegate, split at white space.
    default: ""
  path:
    description: The checkout, if it is not the workspace itself.
    default: .
  cache:
    description: false neither restores nor saves the index.
    default: "true"
  token:
    description: Used only if the checkout kept no credentials and this server asks for some.
    default: ${{ github.token }}

outputs:
  passed:
    description: true or false; empty if there is no verdict.
    value: ${{ steps.run.outputs.passed }}
  over-budget:
    description: true or false, also in warn mode.
    value: ${{ steps.run.outputs.over-budget }}
  findings:
    description: How many clones were reported.
    value: ${{ steps.run.outputs.findings }}
  model:
    description: The id of the model that judged or, after retraining, of the newest on the branch.
    value: ${{ steps.run.outputs.model }}
  promoted:
    description: After retraining, whether a new model was published.
    value: ${{ steps.run.outputs.promoted }}
  json-file:
    description: The path of the JSON report.
    value: ${{ steps.run.outputs.json-file }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.run.outputs.sarif-file }}
  markdown-file:
    description: The path of the Markdown report.
    value: ${{ steps.run.outputs.markdown-file }}

runs:
  using: composite
  steps:
    - name: Find Python
      id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13" # the newest for which gensim has wheels
        update-environment: false

    - name: Install clonegate
      id: install
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        MODE: ${{ inputs.mode }}
        CACHE: ${{ inputs.cache }}
        UPLOAD_SARIF: ${{ inputs.upload-sarif }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Restore the index
      id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.index }}
        key: ${{ steps.install.outputs.key }}
        restore-keys: ${{ steps.install.outputs.key-prefix }}

    # This step succeeds whatever the verdict, so that the index is saved and the findings are uploaded.
    - name: Run clonegate
      id: run
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHON: ${{ steps.install.outputs.python }}
        INDEX: ${{ steps.install.outputs.index }}
        MODE: ${{ inputs.mode }}
        BASE: ${{ inputs.base }}
        SETTINGS_FROM: ${{ inputs.settings-from }}
        MODEL_BRANCH: ${{ inputs.model-branch }}
        ARGS: ${{ inputs.args }}
        CLONEGATE_TOKEN: ${{ inputs.token }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"

    - name: Save the index
      if: inputs.cache == 'true' && steps.run.outputs.indexed == 'true' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.install.outputs.index }}
        key: ${{ steps.install.outputs.key }}

    # A merge queue's ref may be gone by now, and pull_request_target would file them under the default branch.
    - name: Upload the findings
      if: >-
        inputs.upload-sarif == 'true' && steps.run.outputs.sarif-file != ''
        && github.event_name != 'merge_group' && github.event_name != 'pull_request_target'
        && !startsWith(github.ref, 'refs/heads/gh-readonly-queue/')
      uses: github/codeql-action/upload-sarif@8aad20d150bbac5944a9f9d289da16a4b0d87c1e # v4.36.2
      with:
        sarif_file: ${{ steps.run.outputs.sarif-file }}
        checkout_path: ${{ steps.install.outputs.root }}
        category: ${{ inputs.mode == 'scan' && 'clonegate-scan' || 'clonegate-check' }}

    - name: Give the verdict
      shell: bash
      env:
        EXIT_CODE: ${{ steps.run.outputs.exit-code }}
      run: exit "$EXIT_CODE"
