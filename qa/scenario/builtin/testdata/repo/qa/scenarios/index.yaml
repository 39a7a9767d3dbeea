title: Sample checks

pack:
  version: 1
  kickoffTask: |-
    QA mission: read the source and the docs of this repository, then report on them.
