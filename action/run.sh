#!/usr/bin/env bash
# The GitHub Action. If anything about Runvigil fails, it warns, and the command runs without it.

warn() {
  echo "::warning title=Runvigil::$1"
  echo "Runvigil did not record this step. $1" >>"$GITHUB_STEP_SUMMARY"
}

# Downloads the agent, and tries it with the given command and arguments. The trial sends nothing. It catches a missing
# Node, a proxy's sign-in page in place of the agent, and a flag that the server's version does not have.
prepare() {
  local command=$1
  shift
  if [[ -z $RUNVIGIL_URL || -z $RUNVIGIL_TOKEN ]]; then
    warn 'The url or the token is empty.'
  elif ! folder=$(mktemp -d "$RUNNER_TEMP/runvigil.XXXXXX") ||
    ! curl -fsS --max-time 20 -H @- -o "$folder/agent.cjs" "${RUNVIGIL_URL%/}/api/v1/agent" \
      <<<"Authorization: Bearer $RUNVIGIL_TOKEN"; then
    warn 'The agent could not be downloaded. Check the server, the url and the token.'
  elif ! node "$folder/agent.cjs" "$command" "${flags[@]}" --dry-run "$@" </dev/null &>"$folder/trial.log" ||
    [[ ! -s $folder/agent.cjs ]]; then
    head -n 5 "$folder/trial.log" | cut -c 1-300 >&2
    warn 'The agent did not start. Check the flags, and that the runner has Node 20 or later.'
  else
    agent=(node "$folder/agent.cjs" "$command" "${flags[@]}")
    return 0
  fi
  return 1
}

read -rd '' -a flags <<<"$INPUT_FLAGS"
flags+=(--summary "$GITHUB_STEP_SUMMARY")
[[ -n $INPUT_PROJECT ]] && flags+=(--project "$INPUT_PROJECT")

if [[ -n $INPUT_RUN ]]; then
  shell=(bash --noprofile --norc -eo pipefail -c)
  prepare run -- true || exec "${shell[@]}" "$INPUT_RUN"
  # The agent starts a lone `claude` itself, so that it can see the prompt and add the stream flags.
  command=${INPUT_RUN%$'\n'}
  if [[ $command == 'claude '* && $command != *[$';&|\n']* ]]; then
    exec "${shell[@]}" "exec $(printf '%q ' "${agent[@]}") -- $command"
  fi
  exec "${agent[@]}" -- "${shell[@]}" "$INPUT_RUN"
fi

if [[ ! -f $INPUT_EXECUTION_FILE ]]; then
  warn 'There is no command to run, and no execution file.'
elif prepare pipe; then
  # An import would count as history. A pipe is live, so it alerts and has the branch and the link to this run.
  "${agent[@]}" <"$INPUT_EXECUTION_FILE" >/dev/null
fi
exit 0
