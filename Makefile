# Each target sets up what it needs in .venv. Choose the interpreter with `make test PYTHON=python3.13`.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint action

demo: $(VENV)/base.installed
	@$(BIN)/python demo/run.py

test: $(VENV)/test.installed
	$(BIN)/python -m pytest --numprocesses auto -ra

lint: $(VENV)/lint.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs act, actionlint, shellcheck and zizmor on PATH.
action: $(VENV)/test.installed
	actionlint .github/workflows/*.yml examples/*.yml
	shellcheck --external-sources action/*.sh .ci/run
	zizmor --offline --quiet action.yml .github/workflows/*.yml examples/*.yml
	$(BIN)/python -m pytest --numprocesses 2 tests/act_runs.py

$(VENV)/base.installed: pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'clonegate needs Python 3.11 or later: set PYTHON')"
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@$(BIN)/python -m compileall -q clonegate
	@touch $@

# gensim's wheels lag behind new Python releases, and everything but training works without it.
$(VENV)/test.installed: $(VENV)/base.installed
	$(INSTALL) --editable ".[test,lsp,mcp]"
	$(INSTALL) --only-binary gensim,scikit-learn --editable ".[train]" \
		|| echo "The train extra cannot be installed on this Python, so its tests will be skipped."
	@touch $@

$(VENV)/lint.installed: $(VENV)/test.installed
	$(INSTALL) --editable ".[lint]"
	@touch $@
