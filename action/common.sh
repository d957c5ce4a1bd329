# shellcheck shell=bash
# What both steps of the action need.

set -euo pipefail

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

refuse() {
  echo "::error title=clonegate could not run::$1"
  exit 2
}

# setup-python was told to leave the environment alone, and outside its usual folder Python cannot find its library.
[[ $RUNNER_OS != Linux ]] || export LD_LIBRARY_PATH=${BASE_PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# In a container job, the checkout belongs to another user. Before 2.38, git takes safe.directory only from a global
# file, so this step gets one of its own that includes the runner's. No git configuration on the runner is changed.
git_config=$(mktemp "$RUNNER_TEMP/clonegate-gitconfig-XXXXXX")
global_files=("${XDG_CONFIG_HOME:-${HOME-}/.config}/git/config" "${HOME-}/.gitconfig")
[[ -z ${GIT_CONFIG_GLOBAL+set} ]] || global_files=("$GIT_CONFIG_GLOBAL")
for file in "${global_files[@]}"; do
  [[ ! -f $file ]] || git config --file "$git_config" --add include.path "$file"
done
# Git for Windows knows the checkout by its Windows path.
git config --file "$git_config" --add safe.directory "$(pwd -W 2>/dev/null || pwd -P)"
export GIT_CONFIG_GLOBAL=$git_config
