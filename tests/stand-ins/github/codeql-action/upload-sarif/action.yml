name: Stand-in for github/codeql-action/upload-sarif
description: Copies the file to one named by the category.
inputs:
  sarif_file:
    description: The file.
  checkout_path:
    description: Ignored.
  category:
    description: Its name in the store.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FILE: ${{ inputs.sarif_file }}
        CATEGORY: ${{ inputs.category }}
      run: cp "$FILE" "$STAND_IN_STORE/$CATEGORY.sarif"
