MOCK_DRIVER_SOURCES := $(wildcard tests/level_zero/mock_*.c)
# From scripts/fetch-test-tools.
ONEAPI := $(abspath build/tools/level-zero)

ifeq ($(HAVE_LEVEL_ZERO),yes)
# An old loader refuses a driver that lacks any table, so those that the mock has no use for are empty.
ALL_TABLES = $(shell printf '\043include <level_zero/%s_ddi.h>\n' ze zes zet | $(CC) $(CPPFLAGS) -E - | \
	grep -oE '\bze[st]?Get\w+ProcAddrTable\b')
EMPTY_TABLES = $(filter-out $(shell nm -j --defined-only $^),$(ALL_TABLES))

$(BUILD)/tests/mock-level-zero.so: $(call shared_objects,$(MOCK_DRIVER_SOURCES) lib/base/array.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^ $(EMPTY_TABLES:%=-Wl,--defsym=%=mock_empty_table)

$(BUILD)/tests/level-zero-client: $(call shared_objects,tests/level_zero/client.c lib/base/array.c)
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ -lze_loader -ldl

$(BUILD)/tests/level-zero-client.so: $(call shared_objects,tests/level_zero/client.c lib/base/array.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^ -lze_loader -ldl

test-programs: $(addprefix $(BUILD)/tests/,mock-level-zero.so level-zero-client level-zero-client.so)
else
NOT_COMPILED += $(MOCK_DRIVER_SOURCES) tests/level_zero/client.c
endif

ifneq ($(wildcard $(ONEAPI)/include/ur_api.h),)
$(call shared_objects,tests/level_zero/runtime_client.c) build/tidy/tests/level_zero/runtime_client.c.ok: \
	CPPFLAGS += -std=gnu2x -idirafter $(ONEAPI)/include

$(BUILD)/tests/unified-runtime-client: $(call shared_objects,tests/level_zero/runtime_client.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(ONEAPI)/lib/libur_loader.so.0 -Wl,-rpath,$(ONEAPI)/lib

test-programs: $(BUILD)/tests/unified-runtime-client
else
NOT_COMPILED += tests/level_zero/runtime_client.c
endif
