# How sources become objects, the library and `marathon`. The files in mk/parts/ add to PROGRAMS,
# INCLUDES, LIBRARIES, UNBUILDABLE, TEST_NEEDS and BENCH_NEEDS.

PKG_CONFIG ?= pkg-config
MPICC ?= mpicc
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $(1) $(2))

# conda's pkg-config looks for libraries under PREFIX, which here is where to install.
package_flags = $(patsubst -I%,-isystem %,$(shell PREFIX= $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libraries = $(shell PREFIX= $(PKG_CONFIG) --libs $(1) 2>/dev/null)

PACKAGES := libconfig jansson libdeflate libutf8proc libcrypto
HDF5_LIBRARIES := $(or $(call package_libraries,hdf5),-lhdf5)
# Every MPI's wrapper shows the command that it would run. Cray's compiler needs no flags.
MPI_COMMAND := $(shell $(MPICC) -show 2>/dev/null | cut -s -d ' ' -f 2-)
MPI_FLAGS := $(patsubst -I%,-isystem %,$(filter -I% -D% -pthread,$(MPI_COMMAND)))
MPI_LIBRARIES := $(filter-out -I% -D%,$(MPI_COMMAND))
INCLUDES := -I. $(call package_flags,$(PACKAGES)) $(call package_flags,hdf5) $(MPI_FLAGS)
# Where GNU libiconv is installed, as by conda, its header hides the C library's.
ICONV_LIBRARIES := $(shell $(CC) $(INCLUDES) $(CPPFLAGS) -include iconv.h -E -x c /dev/null 2>/dev/null | \
	grep -q libiconv_open && echo -liconv)
LIBRARIES := $(call package_libraries,$(PACKAGES)) $(HDF5_LIBRARIES) $(MPI_LIBRARIES) \
	$(ICONV_LIBRARIES) -ldl -lrt -lm -pthread

# No contracted floating point: results must be the same bits on every processor.
LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-O1 -fsanitize=address -fsanitize=undefined \
	-fno-sanitize-recover=all -fno-omit-frame-pointer)

AVX2_FLAGS := -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt
AVX512_FLAGS := $(AVX2_FLAGS) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi \
	-mavx512vbmi2 -mavx512vpopcntdq
cpu_flags = $(if $(filter %_avx2.c,$(1)),$(AVX2_FLAGS))$(if $(filter %_avx512.c,$(1)),$(AVX512_FLAGS))
UNBUILDABLE := $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),,%_avx2.c %_avx512.c)

sources_in = $(filter-out $(UNBUILDABLE),$(sort $(shell find $(1) -name '*.c' 2>/dev/null)))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

# The same objects go into the programs and into the libraries that Python loads.
SHAREABLE := -fPIC -fno-semantic-interposition
COMPILE = $(CC) $(LANGUAGE) $(SHAREABLE) $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS)
LINK = $(CC) $(CFLAGS) $(SANITIZERS) -Wl,--as-needed $(LDFLAGS)

CORE := $(BUILD)/libmarathon.a
WHOLE_CORE := -Wl,--whole-archive $(CORE) -Wl,--no-whole-archive
CORE_OBJECTS := $(call objects_of,$(call sources_in,base engines tourney results mpi))
CLI_OBJECTS := $(call objects_of,$(filter-out cli/main.c,$(wildcard cli/*.c)))
SERVED_OBJECTS := $(call objects_of,$(wildcard apps/engine/*.c))
DISTANCE_OBJECTS := $(call objects_of,$(wildcard apps/distance/*.c))
MARATHON_OBJECTS := $(call objects_of,cli/main.c $(wildcard cli/commands/*.c)) \
	$(SERVED_OBJECTS) $(DISTANCE_OBJECTS) $(CLI_OBJECTS)
PROGRAMS := $(BUILD)/marathon

$(BUILD)/libraries-found: scripts/packages
	@PREFIX= MPICC='$(MPICC)' CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' scripts/packages check
	@mkdir -p $(@D) && touch $@

# The compiler does not list the files that EMBED_TEXT takes in, so they are added here.
$(BUILD)/obj/%.o: %.c mk/build.mk | $(BUILD)/libraries-found
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $(call cpu_flags,$<) -MMD -MP -c $< -o $@
	@sed -n 's|^EMBED_TEXT(.*"\(.*\)");|$@: \1\n\1:|p' $< >>$(@:.o=.d)

# Another MPI's mpirun may come first on the PATH. Debian's mpicc.mpich goes with mpirun.mpich.
$(BUILD)/obj/mpi/launch/mpirun.o: INCLUDES += \
	-DBUILT_WITH_MPIRUN='"$(dir $(shell command -v $(MPICC)))mpirun$(suffix $(notdir $(MPICC)))"'

$(CORE): $(CORE_OBJECTS)
	@rm -f $@
	$(Q)$(AR) qcs $@ $^

# Plugins call into the program, so it holds the whole core and exports the names of their header.
PLUGIN_EXPORTS := $(BUILD)/plugin-exports
EXPORTING_CORE := -Wl,--dynamic-list=$(PLUGIN_EXPORTS) $(WHOLE_CORE)
$(BUILD)/marathon: $(MARATHON_OBJECTS) $(CORE) $(PLUGIN_EXPORTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) $(MARATHON_OBJECTS) $(EXPORTING_CORE) $(LIBRARIES) -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
