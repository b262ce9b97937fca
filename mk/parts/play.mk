# `marathon play`. The terminal is part of `marathon`. The page is in marathon-play, which is built
# only where CivetWeb is found.

PLAY_OBJECTS := $(call objects_of,$(wildcard apps/play/*.c))

MARATHON_OBJECTS += $(PLAY_OBJECTS)
$(BUILD)/marathon: $(PLAY_OBJECTS)

ifneq ($(HAS_CIVETWEB),)
PROGRAMS += $(BUILD)/marathon-play
all: $(BUILD)/libmarathon-play.so
endif

PLAY_PAGE_OBJECTS = $(PLAY_OBJECTS) $(WEB_OBJECTS) $(call objects_of,apps/play/web/site.c \
	cli/companions/play.c cli/commands/play.c cli/command.c cli/companion.c cli/robot_program.c)

# It loads plugins, so it exports the core's names as `marathon` does.
$(BUILD)/marathon-play: $(PLAY_PAGE_OBJECTS) $(CORE) $(PLUGIN_EXPORTS)
	$(call say,LINK,$@)
	$(Q)$(LINK) $(filter %.o,$^) $(EXPORTING_CORE) $(LIBRARIES) $(WEB_LIBRARIES) -o $@

# The same, for when it runs under Python.
$(BUILD)/libmarathon-play.so: $(BUILD)/marathon-play $(BUILD)/library-exports
	$(call say,LINK,$@)
	$(Q)$(LINK_LIBRARY) $(PLAY_PAGE_OBJECTS) $(WHOLE_CORE) $(LIBRARIES) $(WEB_LIBRARIES) -o $@
