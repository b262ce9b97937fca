# `make latex`: compiles the tables that are meant for a paper. TeX is too large for CI.

.PHONY: latex

latex: all
	MARATHON=$(abspath $(BUILD))/marathon PYTHONPATH=tests/e2e $(PYTHON) -m pytest tests/latex
