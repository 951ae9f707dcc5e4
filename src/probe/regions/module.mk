REGION_SOURCES := $(call sources_under,src/probe/regions) lib/wire/cpu_events.c

# Bound at load, so that no region is charged for looking up a symbol.
$(BUILD)/libgpuprof.so.0: $(call shared_objects,$(REGION_SOURCES)) $(CHANNEL_OBJECTS)
	$(LINK_PROBE) -Wl,-soname,$(@F) -Wl,-z,now -o $@ $^ -lm

$(BUILD)/libgpuprof.so: $(BUILD)/libgpuprof.so.0
	ln -sf $(<F) $@

$(BUILD)/gpuprof.pc: src/probe/regions/gpuprof.pc.in config.mk
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

$(call install_files,lib,644,$(BUILD)/libgpuprof.so.0)
$(call install_files,lib,link,$(BUILD)/libgpuprof.so)
$(call install_files,lib/pkgconfig,644,$(BUILD)/gpuprof.pc)
$(call install_files,include,644,src/probe/regions/gpuprof.h)

# Users of the library include <gpuprof.h>, and so do its example and tests.
PROJECT_CPPFLAGS += -Isrc/probe/regions
REGION_PROGRAMS := $(BUILD)/tests/page_faults $(BUILD)/tests/region_client $(BUILD)/tests/region_cost \
	$(BUILD)/tests/region_names

$(BUILD)/tests/page_faults: $(call shared_objects,examples/page_faults.c)
$(BUILD)/tests/region_client: $(call shared_objects,tests/programs/region_client.c)
$(BUILD)/tests/region_cost: $(call shared_objects,tests/bench/region_cost.c)
$(BUILD)/tests/region_names: $(call shared_objects,tests/bench/region_names.c)
$(REGION_PROGRAMS): $(BUILD)/libgpuprof.so
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) -L$(BUILD) -lgpuprof -Wl,-rpath,'$$ORIGIN/..'

$(BUILD)/tests/mock-hybrid.so: $(call shared_objects,tests/programs/mock_hybrid.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^ -ldl

test-programs: $(REGION_PROGRAMS) $(BUILD)/tests/mock-hybrid.so
