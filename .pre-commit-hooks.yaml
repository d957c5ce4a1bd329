- id: clonegate
  name: clonegate
  description: Stops new copied, edited or rewritten Java methods.
  entry: clonegate check
  language: python
  # clonegate asks git what changed. In a merge, pre-commit's own list holds only the conflicted files.
  pass_filenames: false
  always_run: true
  # pre-commit would hide the warnings and skipped files of a passing check.
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
