name: Runvigil
description: Record a Claude Code run in Runvigil. The step does not fail if the server is away.

inputs:
  url:
    description: The address of your Runvigil server.
    required: true
  token:
    description: An ingest token. If it is empty, as in a pull request from a fork, nothing is recorded.
    required: true
  run:
    description: A Bash command to run and record. The step has its exit status.
    required: false
  execution-file:
    description: The `execution_file` output of anthropics/claude-code-action, to record instead of a command.
    required: false
  project:
    description: The project to count the run under. By default it is the repository.
    required: false
  flags:
    description: More flags for the agent, such as `--content none`. They are split at spaces.
    required: false
  working-directory:
    description: The folder in which the command runs.
    required: false
    default: .

runs:
  using: composite
  steps:
    # Inputs are passed as variables, so that none is pasted into a script.
    - shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/action/run.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        RUNVIGIL_URL: ${{ inputs.url }}
        RUNVIGIL_TOKEN: ${{ inputs.token }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_EXECUTION_FILE: ${{ inputs.execution-file }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_FLAGS: ${{ inputs.flags }}
