NVIDIA_SOURCES := $(call sources_under,src/nvidia)
NVIDIA_COMMON := $(call shared_objects,$(call sources_under,src/nvidia/common))
CUDA_INJECTION_OBJECTS := \
	$(call shared_objects,$(call sources_under,src/nvidia/cuda) lib/source/nvidia/refusal.c)

$(BUILD)/unit-tests: $(call objects,src/nvidia/cuda/signature.c)

ifneq ($(CUPTI_LIBS),)
$(call shared_objects,$(NVIDIA_SOURCES)) $(NVIDIA_SOURCES:%=build/tidy/%.ok): \
	CPPFLAGS += $(CUPTI_CFLAGS)
LINK_NVIDIA = $(LINK_SHARED) -Wl,-z,nodelete -Wl,--version-script=src/nvidia/exports.map

$(BUILD)/libgpuprof-cupti.so: $(call shared_objects,$(call sources_under,src/nvidia/sampler)) \
		$(NVIDIA_COMMON)
	$(LINK_NVIDIA) -o $@ $^ $(CUPTI_LIBS)

# libiberty demangles the names of kernels. It is a static library, and its one file that comes in,
# cp-demangle.c, may be linked into any program without restriction.
$(BUILD)/libgpuprof-cuda.so: $(CUDA_INJECTION_OBJECTS) $(NVIDIA_COMMON) \
		$(call shared_objects,$(call sources_under,src/probe/channel) \
			lib/base/array.c lib/base/warning_codes.c lib/wire/span.c)
	$(LINK_NVIDIA) -o $@ $^ $(CUPTI_LIBS) -liberty -lm

$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-cupti.so $(BUILD)/libgpuprof-cuda.so)
else
NOT_COMPILED += $(NVIDIA_SOURCES)
endif
