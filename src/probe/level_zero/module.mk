LEVEL_ZERO_SOURCES := $(call sources_under,src/probe/level_zero)

ifeq ($(HAVE_LEVEL_ZERO),yes)
$(BUILD)/libgpuprof-level-zero.so: $(call shared_objects,$(LEVEL_ZERO_SOURCES)) $(LOOKUP_OBJECT) \
		$(TRACER_OBJECTS)
	$(LINK_PROBE) -o $@ $^ -ldl

$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-level-zero.so)
else
NOT_COMPILED += $(LEVEL_ZERO_SOURCES)
endif
