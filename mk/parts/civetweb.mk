# What a companion with a page needs. HAS_CIVETWEB is empty where the library is missing.

has_header = $(shell $(CC) $(CPPFLAGS) $(2) -include $(1) -E -x c /dev/null >/dev/null 2>&1 && echo yes)

HAS_CIVETWEB := $(call has_header,civetweb.h)
WEB_OBJECTS := $(call objects_of,apps/web/server.c)
WEB_LIBRARIES := -lcivetweb -pthread
