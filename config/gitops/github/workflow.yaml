# For a repository that has a bot's files in bot/, and clawqa as a submodule or a checkout in clawqa/.
name: check the bot
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {submodules: true}
      - uses: ./clawqa
        with: {directory: bot}
