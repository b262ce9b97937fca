# make install, uninstall, dist and deb; docs/reference/install.md describes them. None of them uses
# git, so a clone and an unpacked tarball behave alike.

.PHONY: install uninstall dist deb

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*MARATHON_VERSION "\(.*\)"/\1/p' base/version.h)

INSTALL_OBJECTS := $(call objects_of,$(wildcard cli/install/*.c))
MARATHON_OBJECTS += $(INSTALL_OBJECTS)
$(BUILD)/marathon: $(INSTALL_OBJECTS)

# Where `marathon init` looks before the program is installed.
all: $(BUILD)/examples
$(BUILD)/examples:
	@mkdir -p $@ && ln -sfr conf jobs $@

# The scripts take these from the environment, where a path may hold spaces and quotes.
PACKAGING := install uninstall dist deb
$(PACKAGING): export MARATHON_BUILD = $(BUILD)
$(PACKAGING): export MARATHON_PROGRAMS = $(notdir $(PROGRAMS))
$(PACKAGING): export MARATHON_VERSION = $(VERSION)
install uninstall: export PREFIX := $(PREFIX)

install deb: all

install uninstall:
	@packaging/install.sh $@

dist deb:
	@packaging/$@.sh
