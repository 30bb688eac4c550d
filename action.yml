name: checkpoint
description: Runs a project's checks, compares them with the base, and opens the gate only if they hold.

inputs:
  job:
    description: Leave it out to do everything in one job. For a matrix, `plan`, `work` or `gate`.
  task:
    description: For `work`, the task to run.
  base:
    description: The ref to compare with. By default, the event's.
  profile:
    description: Demand this profile's tasks, and not the required ones.
  strict:
    description: "`true` lets findings that only warn shut the gate."
    default: "false"
  require-baseline:
    description: "`true` shuts the gate if the tests cannot be compared with the base's."
    default: "false"
  signers:
    description: An allowed_signers file of the base. With it no check runs, and pushed signed passes count.
  working-directory:
    description: A folder inside the project.
    default: .
  token:
    description: Reads a pull request's labels in a merge queue and after a merge. No check sees it.
    default: ${{ github.token }}

outputs:
  matrix:
    description: From `plan`, the jobs for `strategy.matrix`.
    value: ${{ steps.checkpoint.outputs.matrix }}

runs:
  using: composite
  steps:
    - name: Build checkpoint
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && node scripts/build.js

    - if: ${{ inputs.job == 'gate' }}
      uses: actions/download-artifact@v8
      with:
        pattern: checkpoint-*
        path: ${{ runner.temp }}/checkpoint-runs

    # Inputs arrive as variables, so that a branch's name is never read as code.
    - id: checkpoint
      name: checkpoint ci
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        CHECKPOINT_GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_JOB: ${{ inputs.job }}
        INPUT_TASK: ${{ inputs.task }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_REQUIRE_BASELINE: ${{ inputs.require-baseline }}
        INPUT_SIGNERS: ${{ inputs.signers }}
      run: |
        args=(ci "--strict=$INPUT_STRICT" "--require-baseline=$INPUT_REQUIRE_BASELINE")
        if [ -n "$INPUT_BASE" ]; then args+=("--base=$INPUT_BASE"); fi
        if [ -n "$INPUT_PROFILE" ]; then args+=("--profile=$INPUT_PROFILE"); fi
        if [ -n "$INPUT_SIGNERS" ]; then args+=("--signers=$INPUT_SIGNERS"); fi
        case "$INPUT_JOB" in
          "") ;;
          work) args+=("--output=$RUNNER_TEMP/checkpoint-runs" -- work "$INPUT_TASK") ;;
          gate) args+=("--from=$RUNNER_TEMP/checkpoint-runs" -- gate) ;;
          *) args+=(-- "$INPUT_JOB") ;;
        esac
        node "$GITHUB_ACTION_PATH/dist/checkpoint.cjs" "${args[@]}"

    - if: ${{ inputs.job == 'work' && !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        # Not the task's name, which may hold a colon.
        name: checkpoint-${{ github.run_attempt }}-${{ strategy.job-index }}
        path: ${{ runner.temp }}/checkpoint-runs
        retention-days: 7
