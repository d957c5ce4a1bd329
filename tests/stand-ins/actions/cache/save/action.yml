name: Stand-in for actions/cache/save
description: Copies the folder to one named by the key.
inputs:
  path:
    description: The folder.
  key:
    description: Its name in the store.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: |
        mkdir -p "$STAND_IN_STORE/cache"
        [[ -d $STAND_IN_STORE/cache/$KEY ]] || cp -Rp "$FOLDER" "$STAND_IN_STORE/cache/$KEY"
