- id: bug-hunter
  name: Bug Hunter
  description: Stop a commit that adds a reachable bug.
  language: node
  entry: bug-hunter scan --staged
  # The scan reads the index itself, and a deleted file or a config change can add a bug too.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
