name: Bug Hunter
description: Scan what a pull request adds, and post the findings as one review.

inputs:
  base:
    description: Report only what is new since this commit. Empty scans everything.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on:
    description: The least severity that fails the job (low, medium, high, critical or none).
    default: low
  comment:
    description: Whether to post a review on the pull request (true or false).
    default: 'true'
  token:
    description: The token that posts the review.
    default: ${{ github.token }}
  author:
    description: The account of the token, when it is a GitHub App's, such as my-app[bot].
    default: ''
  working-directory:
    description: The folder to scan, from the workspace.
    default: .
  args:
    description: More arguments of bug-hunter scan, one on each line.
    default: ''

outputs:
  report:
    description: The path of the JSON report.
    value: ${{ steps.scan.outputs.report }}
  sarif:
    description: The path of the SARIF log.
    value: ${{ steps.scan.outputs.sarif }}
  exit-code:
    description: The exit code of the scan (0 clean, 1 findings, 3 incomplete).
    value: ${{ steps.scan.outputs.exit-code }}

# An expression inside `run` would be read as shell code, so every value goes through `env`.
runs:
  using: composite
  steps:
    - id: install
      name: Build Bug Hunter
      shell: bash
      # The runner has fetched this whole repository. In it, the scanned project's .npmrc is not read.
      run: |
        cd "$GITHUB_ACTION_PATH/../../.."
        npm ci --ignore-scripts --include=dev --no-audit --no-fund
        node tools/build.mjs

    - id: scan
      name: Scan
      shell: bash
      env:
        BUG_HUNTER_BASE: ${{ inputs.base }}
        BUG_HUNTER_FAIL_ON: ${{ inputs.fail-on }}
        BUG_HUNTER_COMMENT: ${{ inputs.comment }}
        BUG_HUNTER_FOLDER: ${{ inputs.working-directory }}
        BUG_HUNTER_ARGS: ${{ inputs.args }}
        BUG_HUNTER_HEAD: ${{ github.event.pull_request.head.sha }}
      run: node "$GITHUB_ACTION_PATH/scan.mjs"

    - id: comment
      name: Post the review
      if: steps.scan.outputs.comment == 'true'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        BUG_HUNTER_AUTHOR: ${{ inputs.author }}
        BUG_HUNTER_REPORT: ${{ steps.scan.outputs.report }}
      run: |
        status=0
        node "$GITHUB_ACTION_PATH/../../../apps/cli/bin/bug-hunter.js" comment \
          "--report=$BUG_HUNTER_REPORT" ${BUG_HUNTER_AUTHOR:+"--author=$BUG_HUNTER_AUTHOR"} || status=$?
        if [ "$status" -ne 3 ]; then exit "$status"; fi
        echo "::warning title=Bug Hunter::The review was not posted. The log says why, and the job summary has the findings."

    - id: verdict
      name: Pass or fail
      shell: bash
      env:
        BUG_HUNTER_STATUS: ${{ steps.scan.outputs.exit-code }}
      run: |
        case "$BUG_HUNTER_STATUS" in
          1) echo "::error title=Bug Hunter::There are findings. See the job summary." ;;
          3) echo "::error title=Bug Hunter::The scan is incomplete. See the job summary." ;;
        esac
        exit "$BUG_HUNTER_STATUS"
