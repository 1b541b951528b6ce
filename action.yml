name: apex
description: Tells why AI coding agents fail in this repository, and what to fix first.
branding:
  icon: target
  color: blue

inputs:
  path:
    description: The checkout to scan, or a folder in it.
    default: .
  name:
    description: Names the artifact, the cache and the issue. Give each scan of a workflow its own.
    default: apex
  token:
    description: Reads the pull requests and CI runs of the scanned repository.
    default: ${{ github.token }}
  since:
    description: How much history to weigh, such as 30d or 1y.
    default: ""
  include:
    description: Files or folders with contributors' agent-log reports, one a line.
    default: ""
  fail-on:
    description: Fail on a new finding of this impact level or above (low, medium, high or critical).
    default: ""
  sarif:
    description: Set to true to upload the findings to code scanning. Needs security-events write and actions read.
    default: "false"
  issue:
    description: Set to true to keep one tracking issue up to date. Needs issues write.
    default: "false"
  rollup:
    description: A folder of downloaded reports. They are joined into one page, and nothing is scanned.
    default: ""

outputs:
  level:
    description: productive, constrained or blocked.
    value: ${{ steps.scan.outputs.level }}
  findings:
    description: The number of findings.
    value: ${{ steps.scan.outputs.findings }}
  critical:
    description: The number of critical findings.
    value: ${{ steps.scan.outputs.critical }}
  high:
    description: The number of high-impact findings.
    value: ${{ steps.scan.outputs.high }}
  medium:
    description: The number of medium-impact findings.
    value: ${{ steps.scan.outputs.medium }}
  low:
    description: The number of low-impact findings.
    value: ${{ steps.scan.outputs.low }}
  new:
    description: The number of new findings. Empty without a baseline.
    value: ${{ steps.scan.outputs.new }}
  fixed:
    description: The number of fixed findings. Empty without a baseline.
    value: ${{ steps.scan.outputs.fixed }}
  report:
    description: The path of the page. Its JSON is beside it.
    value: ${{ steps.scan.outputs.report || steps.rollup.outputs.report }}

# Inputs reach the scripts only as variables, so that no value is ever read as shell.
runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/prepare.sh"
      env:
        INPUT_NAME: ${{ inputs.name }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ISSUE: ${{ inputs.issue }}
        INPUT_ROLLUP: ${{ inputs.rollup }}
        # Inside another action's step, these two would name that action.
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}

    - id: restore-binary
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.bin }}
        key: ${{ steps.prepare.outputs.binary-key }}

    - id: install
      if: steps.restore-binary.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
      env:
        BIN: ${{ steps.prepare.outputs.bin }}
        RELEASE: ${{ steps.prepare.outputs.release }}

    - id: save-binary
      if: steps.restore-binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.bin }}
        key: ${{ steps.prepare.outputs.binary-key }}

    - id: restore-cache
      if: steps.prepare.outputs.mode == 'branch'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.work }}/cache
        key: ${{ steps.prepare.outputs.cache-key }}
        restore-keys: ${{ steps.prepare.outputs.cache-prefix }}

    - id: previous
      if: steps.prepare.outputs.mode == 'branch'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/previous.sh"
      env:
        WORK: ${{ steps.prepare.outputs.work }}
        INPUT_NAME: ${{ inputs.name }}
        WORKFLOW_TOKEN: ${{ github.token }}

    - id: scan
      if: steps.prepare.outputs.mode != 'rollup'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/scan.sh"
      env:
        BIN: ${{ steps.prepare.outputs.bin }}
        WORK: ${{ steps.prepare.outputs.work }}
        MODE: ${{ steps.prepare.outputs.mode }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_INCLUDE: ${{ inputs.include }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        GITHUB_TOKEN: ${{ inputs.token }}

    - id: rollup
      if: steps.prepare.outputs.mode == 'rollup'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/rollup.sh"
      env:
        BIN: ${{ steps.prepare.outputs.bin }}
        WORK: ${{ steps.prepare.outputs.work }}
        INPUT_ROLLUP: ${{ inputs.rollup }}

    - id: save-cache
      if: steps.prepare.outputs.mode == 'branch'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.prepare.outputs.work }}/cache
        key: ${{ steps.prepare.outputs.cache-key }}

    - id: upload
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.prepare.outputs.work }}/out
        overwrite: true

    - id: sarif
      if: steps.prepare.outputs.sarif == 'true'
      uses: github/codeql-action/upload-sarif@e4fba868fa4b1b91e1fdab776edc8cfbe6e9fb81 # v4.37.3
      with:
        sarif_file: ${{ steps.prepare.outputs.work }}/out/apex.sarif
        category: ${{ inputs.name }}

    - id: issue
      if: steps.prepare.outputs.issue == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/issue.sh"
      env:
        WORK: ${{ steps.prepare.outputs.work }}
        INPUT_NAME: ${{ inputs.name }}
        WORKFLOW_TOKEN: ${{ github.token }}

    # Last, so that a failing scan still leaves its report.
    - id: gate
      if: steps.scan.outputs.failed == 'true'
      shell: bash
      run: |
        echo "::error title=apex::The findings reach the fail-on level. The job summary lists them."
        exit 1
