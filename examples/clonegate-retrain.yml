# Copy to .github/workflows/. Replace OWNER and the zeros with the repository and the commit of clonegate.
name: clonegate retrain

on:
  schedule:
    - cron: "23 3 * * *"
  workflow_dispatch:

permissions: {}

concurrency: clonegate-retrain

jobs:
  retrain:
    runs-on: ubuntu-latest
    permissions:
      contents: write # to push the branch clonegate-model
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: clonegate
        uses: OWNER/clonegate@0000000000000000000000000000000000000000
        with:
          mode: retrain
