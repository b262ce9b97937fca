# make        builds build/marathon; installs nothing
# make run    installs what is missing, builds, and plays the example tournament
# make test   likewise, and runs the tests; FULL=1 adds Slurm and a browser, and allows no skip
# make lint, make bench, make install PREFIX=..., make clean
# docs/developing.md has the rest.

BUILD ?= build
CFLAGS ?= -O2 -g1
JOBS ?= $(shell nproc)
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all run clean

include mk/build.mk
-include $(sort $(wildcard mk/parts/*.mk))
include mk/check.mk

all: $(PROGRAMS)

EXAMPLE := conf/art-of-playing-games.cfg

# A second make looks for the libraries again, once they are installed.
run:
	@scripts/packages install build python
	@$(MAKE) all
	$(BUILD)/marathon run $(EXAMPLE)

clean:
	rm -rf $(BUILD)
