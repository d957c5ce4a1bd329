# shellcheck shell=bash
# What both steps of the action need.

set -euo pipefail

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

refuse() {
  echo "::error title=clonegate could not run::$1"
  exit 2
}

# For this step only: no git configuration on the runner is changed.
configure_git() {
  local count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" GIT_CONFIG_COUNT=$((count + 1))
}

# setup-python was told to leave the environment alone, and outside its usual folder Python cannot find its library.
[[ $RUNNER_OS != Linux ]] || export LD_LIBRARY_PATH=${BASE_PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# In a container job, the checkout belongs to another user. Git for Windows knows it by its Windows path.
configure_git safe.directory "$(pwd -W 2>/dev/null || pwd -P)"
