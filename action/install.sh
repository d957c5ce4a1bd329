#!/usr/bin/env bash
# Checks the inputs, installs clonegate in an environment of its own, and names the index and its cache key.
# Python always runs with -I, so that no file of the checkout is imported in place of a module.

# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

[[ $MODE =~ ^(check|warn|fail|scan|retrain)$ ]] || refuse "Set the input mode to check, warn, fail, scan or retrain."
[[ $CACHE,$UPLOAD_SARIF =~ ^(true|false),(true|false)$ ]] || refuse "Set cache and upload-sarif to true or false."
[[ $MODE != retrain || $GITHUB_EVENT_NAME != pull_request* ]] ||
  refuse "A pull request may not publish a model. Run mode retrain on schedule or workflow_dispatch."
# An older one reads neither GIT_CONFIG_GLOBAL nor, before 2.31, GIT_CONFIG_COUNT.
[[ ! $(git version) =~ \ (1\.|2\.([12]?[0-9]|3[01])\.) ]] || refuse "The action needs git 2.32 or later."
root=$(git rev-parse --show-toplevel) || refuse "There is no git checkout here. Run actions/checkout first."
[[ $MODE != scan || $GITHUB_EVENT_NAME != pull_request_target || $(git rev-parse HEAD) != "$GITHUB_SHA" ]] ||
  refuse "This would scan the default branch, not the pull request. Run mode scan on pull_request."

environment=$RUNNER_TEMP/clonegate-environment
python=$environment/bin/python
[[ $RUNNER_OS != Windows ]] || python=$environment/Scripts/python.exe
package=$GITHUB_ACTION_PATH
[[ $MODE != retrain ]] || package+='[train]'

# The job's own values would send the packages elsewhere, or make pip think that some are installed.
unset PYTHONHOME PYTHONPATH PIP_PREFIX PIP_TARGET PIP_USER
"$BASE_PYTHON" -I -m venv --without-pip "$environment"
"$BASE_PYTHON" -I -m pip --python "$python" install --quiet --disable-pip-version-check --no-compile \
  --only-binary gensim "$package"

format=$("$python" -I -c 'from clonegate.index.store import FORMAT; print(FORMAT, end="")')
# From the workspace, because a cache is found only under the very path that it was saved with.
index=$("$python" -I -c 'import os, sys; print(os.path.relpath(*map(os.path.realpath, sys.argv[1:])), end="")' \
  "$(git rev-parse --git-common-dir)/clonegate" "$GITHUB_WORKSPACE")
output python "$python"
output root "$root"
output index "$index"
output key-prefix "clonegate-index-v$format-"
output key "clonegate-index-v$format-$(git rev-parse HEAD)"
