# `make compare`: holds this build against a release, which it builds from git history.

.PHONY: base compare

BASE ?= 865075c
BASE_TREE ?= $(BUILD)/base/$(BASE)
BASE_MARATHON := $(abspath $(BASE_TREE))/build/marathon

$(BASE_MARATHON):
	@git rev-parse --quiet --verify '$(BASE)^{commit}' >/dev/null || \
		{ echo 'BASE=$(BASE) is no commit of this clone; a shallow one needs git fetch --unshallow' >&2; exit 1; }
	@rm -rf $(BASE_TREE) && mkdir -p $(BASE_TREE)
	git archive $(BASE) | tar -x -C $(BASE_TREE)
	$(MAKE) -C $(BASE_TREE) BUILD=build all

base: $(BASE_MARATHON)

compare: all base
	MARATHON=$(abspath $(BUILD))/marathon BASE_MARATHON=$(BASE_MARATHON) PYTHONPATH=tests/e2e \
		$(PYTHON) -m pytest -n $(JOBS) tests/compare $(if $(ONLY),-k $(ONLY))
