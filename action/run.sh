#!/usr/bin/env bash
# Runs clonegate in the action's mode. Its exit code becomes an output, which the action's last step exits with.

# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

COMMITS_TO_LEARN_FROM=500

# For this step only, and after the checkout's own configuration.
configure_git() {
  local count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" GIT_CONFIG_COUNT=$((count + 1))
}

if [[ $CLONEGATE_TOKEN ]]; then
  # The empty value drops other helpers, which might store the token.
  configure_git "credential.$GITHUB_SERVER_URL.helper" ''
  # shellcheck disable=SC2016 # git's own shell expands it, so that the token stands in no command line
  configure_git "credential.$GITHUB_SERVER_URL.helper" \
    '!answer() { echo username=x-access-token; echo "password=$CLONEGATE_TOKEN"; }; answer'
fi
export GIT_TERMINAL_PROMPT=0

reports=$RUNNER_TEMP/clonegate-$RANDOM$RANDOM
mkdir "$reports"
read -r -d '' -a flags <<<"$ARGS" || true # the text ends before any NUL, which `read` counts as a failure

clonegate() { "$PYTHON" -I -m clonegate "$@" ${flags[@]+"${flags[@]}"}; }

judge() {
  clonegate "$@" --ci --format github --report "outputs=$reports/outputs" --report "json=$reports/clonegate.json" \
    --report "sarif=$reports/clonegate.sarif" --report "markdown=$reports/clonegate.markdown"
}

check() { judge check "--settings-from=$SETTINGS_FROM" ${BASE:+"--base=$BASE"} "$@"; }

retrain() {
  local branch=refs/heads/$MODEL_BRANCH fetched=refs/remotes/origin/$MODEL_BRANCH published before after
  git check-ref-format "$branch" || refuse "The input model-branch is not the name of a branch."
  if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
    git fetch --quiet --no-tags --deepen=$COMMITS_TO_LEARN_FROM origin "$(git rev-parse HEAD)"
  fi
  published=$(git ls-remote origin "$branch")
  if [[ $published ]]; then
    git fetch --quiet --no-tags origin "+$branch:$fetched"
    published=$(git rev-parse "$fetched")
  fi

  before=$(git for-each-ref --format='%(objectname)' "$branch")
  clonegate train "--publish=$MODEL_BRANCH" | tee "$reports/training.txt"
  after=$(git for-each-ref --format='%(objectname)' "$branch")
  # Indented, the report is a code block that nothing in it can close.
  { printf '## clonegate retrain\n\n' && sed 's/^/    /' "$reports/training.txt"; } >"$reports/clonegate.markdown"

  if [[ $after == "$before" ]]; then
    output promoted false
  else
    # The lease fails the push if another job has published since the fetch: ours was not compared with its model.
    git push --quiet --no-verify "--force-with-lease=$branch:$published" origin "$branch" ||
      refuse "The model could not be pushed. The job needs contents: write, and the branch must allow force pushes."
    output promoted true
    echo "Pushed it to origin." | tee -a "$reports/clonegate.markdown"
    published=$after
  fi
  if [[ $published ]]; then
    output model "$(git ls-tree --name-only "$published" | sort -n | sed -n '$s/^[0-9]*-\(.*\)\.model$/\1/p')"
  fi
}

# Not `(...) || code=$?`, inside which bash would carry on after a failure.
set +e
(
  set -e
  case $MODE in
    check) check ;;
    warn | fail) check "--mode=$MODE" ;;
    scan) judge scan ${BASE:+"--base=$BASE"} ;;
    retrain) retrain ;;
  esac
)
code=$?
set -e

output exit-code "$code"
[[ ! -d $GITHUB_WORKSPACE/$INDEX ]] || output indexed true
[[ ! -f $reports/outputs ]] || cat "$reports/outputs" >>"$GITHUB_OUTPUT"
[[ ! -f $reports/clonegate.markdown ]] || cat "$reports/clonegate.markdown" >>"$GITHUB_STEP_SUMMARY"
for format in json sarif markdown; do
  [[ ! -f $reports/clonegate.$format ]] || output "$format-file" "$reports/clonegate.$format"
done
