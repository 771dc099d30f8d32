- id: floodmark
  name: floodmark
  description: Refuse a numbered record whose number is already taken.
  entry: floodmark doctor --staged --new-only
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
