# Copy to .github/workflows/. Replace OWNER and the zeros with the repository and the commit of clonegate.
name: clonegate

on:
  pull_request:
  merge_group:
  push:
    branches: [main] # also builds the index that pull requests start from

permissions:
  contents: read
  # For `upload-sarif: true`, add:
  # security-events: write
  # actions: read

jobs:
  clonegate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: clonegate
        uses: OWNER/clonegate@0000000000000000000000000000000000000000
