name: Stand-in for actions/cache/restore
description: Copies back the newest folder whose name starts with the key's prefix.
inputs:
  path:
    description: The folder.
  key:
    description: Ignored.
  restore-keys:
    description: One prefix.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        PREFIX: ${{ inputs.restore-keys }}
      run: |
        newest=$(ls -dt "$STAND_IN_STORE/cache/$PREFIX"* 2>/dev/null | head -n 1) || true
        [[ -z $newest ]] || cp -Rp "$newest" "$FOLDER"
