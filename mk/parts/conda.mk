# `make test-conda`: the end-to-end tests against the libraries of environment.yml.

.PHONY: test-conda

# An activated conda or mamba is a shell function, which leaves its program's path in a variable.
CONDA ?= $(or $(MAMBA_EXE),$(shell command -v micromamba || command -v mamba),$(CONDA_EXE),conda)
CONDA_BUILD := $(BUILD)/conda
CONDA_ENVIRONMENT := $(abspath $(CONDA_BUILD))/env

# The copy tells what the environment was made from. conda does not hand make's job slots on, so
# the inner make starts as if it were the first.
test-conda:
	@command -v $(CONDA) >/dev/null || \
		{ echo 'test-conda needs micromamba, mamba or conda; name it with CONDA=PATH' >&2; exit 1; }
	@cmp -s environment.yml $(CONDA_BUILD)/environment.yml || { rm -rf $(CONDA_BUILD) && \
		$(CONDA) env create --yes --prefix $(CONDA_ENVIRONMENT) --file environment.yml && \
		cp environment.yml $(CONDA_BUILD); }
	env -u MAKEFLAGS -u MAKELEVEL $(CONDA) run --prefix $(CONDA_ENVIRONMENT) \
		make BUILD=$(CONDA_BUILD) e2e
