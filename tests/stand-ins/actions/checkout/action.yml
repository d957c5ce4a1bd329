name: Stand-in for actions/checkout
description: Fetches one commit and keeps no credentials. act's own imitation copies a whole clone.
inputs:
  persist-credentials:
    description: Ignored.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        git init --quiet
        git fetch --quiet --no-tags --depth=1 "$STAND_IN_REMOTE" "$STAND_IN_REF"
        git switch --quiet --detach FETCH_HEAD
        git remote add origin "$GITHUB_SERVER_URL/remote.git"
