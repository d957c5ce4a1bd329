name: Stand-in for actions/setup-python
description: Names the Python that runs the tests.
inputs:
  python-version:
    description: Ignored.
  update-environment:
    description: Must be false.
outputs:
  python-path:
    description: The interpreter.
    value: ${{ steps.find.outputs.python-path }}
runs:
  using: composite
  steps:
    - id: find
      shell: bash
      env:
        UPDATE_ENVIRONMENT: ${{ inputs.update-environment }}
      run: |
        [[ $UPDATE_ENVIRONMENT == false ]]
        echo "python-path=$STAND_IN_PYTHON" >>"$GITHUB_OUTPUT"
