# `make test-mpich`: builds with Debian's MPICH, and runs on one machine and on the private Slurm.

.PHONY: test-mpich

MPICH_BUILD := $(BUILD)/mpich

test-mpich:
	@scripts/packages install build python test full mpich
	@$(MAKE) BUILD=$(MPICH_BUILD) MPICC=mpicc.mpich $(MPICH_BUILD)/marathon \
		$(MPICH_BUILD)/include/marathon/plugin.h
	MARATHON=$(abspath $(MPICH_BUILD))/marathon FULL=1 PYTHONPATH=tests/e2e \
		$(PYTHON) -m pytest tests/mpich $(if $(ONLY),-k $(ONLY))
