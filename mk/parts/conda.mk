# `make test-conda`: the end-to-end tests against the libraries of environment.yml.

.PHONY: test-conda

# An activated conda or mamba is a shell function, which leaves its program's path in a variable.
CONDA ?= $(or $(MAMBA_EXE),$(shell command -v micromamba || command -v mamba),$(CONDA_EXE),conda)
CONDA_BUILD := $(BUILD)/conda
CONDA_ENVIRONMENT := $(abspath $(CONDA_BUILD))/env

$(CONDA_BUILD)/created: environment.yml
	@command -v $(CONDA) >/dev/null || \
		{ echo 'test-conda needs micromamba, mamba or conda; name it with CONDA=PATH' >&2; exit 1; }
	rm -rf $(CONDA_BUILD)
	$(CONDA) env create --yes --quiet --prefix $(CONDA_ENVIRONMENT) --file environment.yml
	@touch $@

test-conda: $(CONDA_BUILD)/created
	+$(CONDA) run --prefix $(CONDA_ENVIRONMENT) $(MAKE) BUILD=$(CONDA_BUILD) e2e
