# The two libraries that python/marathon loads. Neither needs Python to build.
#   libmarathon.so          base/ and engines/: the forward model, without MPI or HDF5
#   libmarathon-program.so  all of `marathon`, for the processes that run under Python

.PHONY: library

LIBRARY_EXPORTS := $(BUILD)/library-exports
LINK_LIBRARY = $(LINK) -shared -Wl,-Bsymbolic -Wl,--version-script=$(LIBRARY_EXPORTS)

all: library $(BUILD)/libmarathon-program.so $(BUILD)/python
library: $(BUILD)/libmarathon.so

$(LIBRARY_EXPORTS): $(PLUGIN_EXPORTS)
	@{ echo '{ global: main; marathon_*;'; grep -v '[{}]' $<; echo 'local: *; };'; } >$@

$(BUILD)/libmarathon.so: $(call objects_of,$(call sources_in,base engines)) $(LIBRARY_EXPORTS)
	$(call say,LINK,$@)
	$(Q)$(LINK_LIBRARY) $(filter %.o,$^) $(call package_libraries,$(filter-out libconfig,$(PACKAGES))) \
		$(ICONV_LIBRARIES) -ldl -lrt -lm -pthread -o $@

# The other parts add to the program's objects, so this follows the program itself.
$(BUILD)/libmarathon-program.so: $(BUILD)/marathon $(LIBRARY_EXPORTS)
	$(call say,LINK,$@)
	$(Q)$(LINK_LIBRARY) $(MARATHON_OBJECTS) $(WHOLE_CORE) $(LIBRARIES) -o $@

$(BUILD)/python:
	@mkdir -p $(@D) && ln -sfnr python $@
