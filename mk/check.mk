# Tests, linters and benchmarks. ONLY=WORD narrows each to the files whose path holds that word.

.PHONY: test unit unit-sanitized e2e test-programs lint format tidy bench bench-programs

PYTHON = $(shell scripts/packages python)
only = $(if $(ONLY),$(foreach path,$(1),$(if $(findstring $(ONLY),$(path)),$(path))),$(1))

SUPPORT := $(BUILD)/libsupport.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call only,$(filter %_test.c,$(call sources_in,tests/unit))))
BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(call sources_in,tests/bench))
INCLUDES += $(call package_flags,cmocka)
TEST_LIBRARIES := $(call package_libraries,cmocka) -pthread

$(SUPPORT): $(call objects_of,$(call sources_in,tests/support))
	@rm -f $@
	$(Q)$(AR) qcs $@ $^

# A part gives a test more objects by naming them as its prerequisites.
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT) $(CORE)
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) -rdynamic $(filter %.o,$^) $(SUPPORT) $(WHOLE_CORE) $(LIBRARIES) $(TEST_LIBRARIES) -o $@

$(BUILD)/tests/unit/distance/distance_test: $(DISTANCE_OBJECTS)
$(BUILD)/tests/unit/external/external_test: $(SERVED_OBJECTS)

$(BUILD)/tests/%.passed: $(BUILD)/tests/% FORCE
	@$< >$<.log 2>&1 || { cat $<.log; exit 1; }
	@grep -E '^\[ +(PASSED|SKIPPED) +\]' $<.log | sed 's|$$|  $(<:$(BUILD)/tests/%=%)|'

FORCE:

unit: $(UNIT_TESTS:=.passed)

unit-sanitized:
	@$(MAKE) BUILD=$(BUILD)/sanitized SANITIZE=1 unit

test-programs: all $(TEST_NEEDS)

# Slurm's tests mostly wait, so they start first, and there is a worker more than there are cores.
SLURM_TESTS := tests/e2e/test_slurm.py tests/e2e/test_sites.py
E2E_TESTS := $(SLURM_TESTS) $(filter-out $(SLURM_TESTS),$(wildcard tests/e2e/test_*.py))

e2e: test-programs
	MARATHON=$(abspath $(BUILD))/marathon FULL=$(FULL) $(PYTHON) -m pytest \
		$(if $(ONLY),,-n $$(($(JOBS) + 1))) $(call only,$(E2E_TESTS))

test:
	@scripts/packages install build python test $(if $(FULL),full)
	@$(MAKE) WERROR=1 test-programs unit
	@$(MAKE) unit-sanitized
	@$(MAKE) e2e

source_files = $(call only,$(sort $(shell find apps base cli conf engines jobs mpi python results scripts \
	tests tourney -type f -name '$(1)' 2>/dev/null)))
C_FILES = $(call source_files,*.[ch])

$(BUILD)/tidy/%.ok: %.c .clang-tidy $(BUILD)/obj/%.o
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) $(call cpu_flags,$<) >$@.log 2>&1 || \
		{ grep -v 'warnings generated' $@.log; exit 1; }
	@touch $@

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter-out $(UNBUILDABLE),$(filter %.c,$(C_FILES))))

format:
	@clang-format -i $(C_FILES)

lint:
	@scripts/packages install build python test lint
	@$(MAKE) WERROR=1 all
	@scripts/lint
	@$(MAKE) WERROR=1 -k tidy
	@echo 'lint: clean'

bench-programs: all $(BENCH_PROGRAMS) $(BENCH_NEEDS)

bench:
	@scripts/packages install build python test
	@$(MAKE) bench-programs base
	@$(MAKE) -C $(BASE_TREE) BUILD=build bench-programs
	@MARATHON=$(abspath $(BUILD))/marathon BASE_MARATHON=$(BASE_MARATHON) $(PYTHON) tests/bench/run.py \
		$(call only,$(sort $(wildcard tests/bench/bench_*.py)))
