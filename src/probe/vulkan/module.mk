VULKAN_SOURCES := $(call sources_under,src/probe/vulkan)
VULKAN_MANIFEST := $(BUILD)/vulkan/implicit_layer.d/gpuprof.json

ifeq ($(HAVE_VULKAN),yes)
$(BUILD)/libgpuprof-vulkan.so: $(call shared_objects,$(VULKAN_SOURCES)) $(TRACER_OBJECTS)
	$(LINK_PROBE) -o $@ $^

$(VULKAN_MANIFEST): src/probe/vulkan/layer.json
	install -D -m 644 $< $@

$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-vulkan.so)
$(call install_files,lib/gpuprof/vulkan/implicit_layer.d,644,$(VULKAN_MANIFEST))
else
NOT_COMPILED += $(VULKAN_SOURCES)
endif
