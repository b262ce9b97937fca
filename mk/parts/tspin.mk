# `marathon tspin`. Making and solving problems is part of `marathon`. The predictor and the trainer
# are in marathon-tspin, which is built only where XGBoost and CivetWeb are found.

TSPIN_OBJECTS := $(call objects_of,$(wildcard apps/tspin/*.c))
TSPIN_CLI_OBJECTS := $(call objects_of,$(wildcard cli/tspin/*.c))

MARATHON_OBJECTS += $(TSPIN_OBJECTS) $(TSPIN_CLI_OBJECTS)
$(BUILD)/marathon: $(TSPIN_OBJECTS) $(TSPIN_CLI_OBJECTS)
$(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/tspin/*_test.c)): $(TSPIN_OBJECTS)

ifneq ($(and $(HAS_CIVETWEB),$(call has_header,xgboost/c_api.h)),)
PROGRAMS += $(BUILD)/marathon-tspin
endif

$(BUILD)/marathon-tspin: $(TSPIN_OBJECTS) $(TSPIN_CLI_OBJECTS) $(WEB_OBJECTS) \
		$(call objects_of,cli/companions/tspin.c cli/command.c) \
		$(call objects_of,$(call sources_in,apps/tspin/predictor apps/tspin/trainer)) $(CORE)
	$(call say,LINK,$@)
	$(Q)$(LINK) $(filter %.o,$^) $(WHOLE_CORE) $(LIBRARIES) $(WEB_LIBRARIES) -lxgboost -o $@
