name: clawqa check
description: Tells whether a pull request breaks your OpenClaw bot
inputs:
  directory:
    description: The bot's files in the repository, laid out as its state directory, with its version in a file named openclaw-version
    default: .
  base:
    description: The commit that the bot runs
    default: ${{ github.event.pull_request.base.sha }}
  accept:
    description: The ids of the findings that are meant, separated by commas
    default: ""
  scenarios:
    description: A file or a directory with scenarios of your own
    default: ""
  token:
    description: A token that may comment on the pull request. With none, the answer is only the job's summary
    default: ${{ github.token }}
outputs:
  reports:
    description: The directory of the reports, which quote your bot
    value: ${{ steps.check.outputs.reports }}
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with: {go-version-file: "${{ github.action_path }}/go.mod", cache: false}
    - uses: actions/cache@v4
      with:
        key: clawqa-${{ runner.os }}-${{ runner.arch }}-${{ github.action_ref }}-${{ hashFiles(format('{0}/openclaw-version', inputs.directory)) }}
        restore-keys: clawqa-${{ runner.os }}-${{ runner.arch }}-
        path: |
          ~/.cache/clawqa
          ~/.cache/go-build
          ~/go/pkg/mod
    - run: '"$GITHUB_ACTION_PATH/hack/action/step" install'
      shell: bash
    - id: check
      run: '"$GITHUB_ACTION_PATH/hack/action/step" check'
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
        ACCEPT: ${{ inputs.accept }}
        SCENARIOS: ${{ inputs.scenarios }}
    - if: ${{ !cancelled() && steps.check.outputs.reports != '' }}
      run: '"$GITHUB_ACTION_PATH/hack/action/step" report'
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.html_url }}
