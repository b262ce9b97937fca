# The one header that plugins include. It is assembled from the project's own, each after those
# that it needs, so that the tables have one definition.

PLUGIN_HEADER := $(BUILD)/include/marathon/plugin.h
PLUGIN_HEADER_PARTS := $(addprefix base/,version.h error.h memory.h arena.h rng.h maths.h input.h \
	spec.h param.h) $(addprefix engines/api/,about.h board.h game.h playout.h budget.h agent.h plugin.h)

all: $(PLUGIN_HEADER)

$(PLUGIN_HEADER): $(PLUGIN_HEADER_PARTS) mk/parts/plugin.mk
	$(call say,JOIN,$@)
	@mkdir -p $(@D)
	@{ echo '/* All that a Marathon plugin needs. Start at the end, with MARATHON_PLUGIN. MIT licence. */'; \
		for part in $(PLUGIN_HEADER_PARTS); do echo; sed '/^#include "/d' $$part; done; } | cat -s >$@

# The header's functions. Any other name that was exported would replace a plugin's own of that
# name, so every new function of a later release could break one.
$(PLUGIN_EXPORTS): $(PLUGIN_HEADER)
	@{ echo '{'; sed -nE '/^(static|PLAYOUT_INLINE) /d; s/^[a-z][a-z0-9_ ]*[ *]([a-z0-9_]+)\(.*/\1;/p' $<; \
		echo '};'; } >$@

# The examples include the header as users do.
PLUGIN_EXAMPLE_CHECKS := $(foreach kind,obj/%.o tidy/%.ok, \
	$(patsubst %.c,$(BUILD)/$(kind),$(wildcard conf/plugins/*.c tests/e2e/mocks/*_plugin.c)))
$(PLUGIN_EXAMPLE_CHECKS): private INCLUDES += -I$(BUILD)/include
$(PLUGIN_EXAMPLE_CHECKS): $(PLUGIN_HEADER)
