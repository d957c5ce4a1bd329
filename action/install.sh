#!/usr/bin/env bash
# Checks the inputs, installs clonegate in an environment of its own, and names the index and its cache key.
# Python always runs with -I, so that no file of the checkout is imported in place of a module.

# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

[[ $MODE =~ ^(check|warn|fail|scan|retrain)$ ]] || refuse "Set the input mode to check, warn, fail, scan or retrain."
[[ $CACHE,$UPLOAD_SARIF =~ ^(true|false),(true|false)$ ]] || refuse "Set cache and upload-sarif to true or false."
[[ $MODE != retrain || $GITHUB_EVENT_NAME != pull_request* ]] ||
  refuse "A pull request may not publish a model. Run mode retrain on schedule or workflow_dispatch."
root=$(git rev-parse --show-toplevel) || refuse "There is no git checkout here. Run actions/checkout first."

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
output python "$python"
output root "$root"
output index "$(git rev-parse --path-format=absolute --git-common-dir)/clonegate"
output key-prefix "clonegate-index-v$format-"
output key "clonegate-index-v$format-$(git rev-parse HEAD)"
