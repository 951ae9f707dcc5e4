# Mocks of NVML and of the CUPTI module, so that gpuprof's side is tested with no GPU and no CUDA.
$(BUILD)/tests/mock/libnvidia-ml.so.1: $(call shared_objects,tests/nvidia/mock_nvml.c)
$(BUILD)/tests/mock/libgpuprof-cupti.so: $(call shared_objects,tests/nvidia/mock_sampler.c)
$(BUILD)/tests/mock/libcuda.so.1: $(call shared_objects,tests/nvidia/mock_cuda.c)
$(BUILD)/tests/mock/%:
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^

# With a capability, gpuprof ignores LD_LIBRARY_PATH. This one finds the mock without it.
$(BUILD)/tests/gpuprof-mocked: $(call objects,$(call sources_under,src/gpuprof)) $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lm -Wl,-rpath,$(abspath $(@D))/mock

$(BUILD)/tests/drive-sources: $(call objects,tests/nvidia/drive_sources.c) $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lm

test-programs: $(BUILD)/tests/mock/libnvidia-ml.so.1 $(BUILD)/tests/mock/libgpuprof-cupti.so \
	$(BUILD)/tests/mock/libcuda.so.1 $(BUILD)/tests/gpuprof-mocked $(BUILD)/tests/drive-sources

ifneq ($(CUPTI_LIBS),)
$(call shared_objects,tests/nvidia/mock_cupti.c) build/tidy/tests/nvidia/mock_cupti.c.ok: \
	CPPFLAGS += $(CUPTI_CFLAGS)

# Its own functions take the place of CUPTI's. The toolkit's stub takes that of the driver.
$(BUILD)/tests/mock-cuda-program: $(call shared_objects,tests/nvidia/mock_cupti.c) $(BUILD)/libgpuprof-cuda.so
	@mkdir -p $(@D)/stub
	ln -sf $(patsubst -L%,%,$(filter %/stubs,$(CUPTI_LIBS)))/libcuda.so $(@D)/stub/libcuda.so.1
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $(abspath $^) -Wl,-rpath-link,$(@D)/stub $(CUPTI_LIBS)

test-programs: $(BUILD)/tests/mock-cuda-program
else
NOT_COMPILED += tests/nvidia/mock_cupti.c
endif

# The rest needs one of NVIDIA's GPUs to run.
NVCC ?= nvcc

$(BUILD)/tests/cuda-%: tests/nvidia/%.cu
	@mkdir -p $(@D)
	$(NVCC) -O2 -arch=all-major $(NVCC_FLAGS) -o $@ $<

$(BUILD)/tests/cuda-nested: NVCC_FLAGS = -rdc=true
$(BUILD)/tests/cuda-nested-graph: tests/nvidia/nested.cu
	@mkdir -p $(@D)
	$(NVCC) -O2 -arch=all-major -rdc=true -DGRAPH -o $@ $<

$(BUILD)/tests/opencl-traffic: $(call shared_objects,tests/nvidia/traffic.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(OPENCL_LIBS)

ifneq ($(HAVE_OPENCL),yes)
NOT_COMPILED += tests/nvidia/traffic.c
endif

nvidia-workloads: all $(addprefix $(BUILD)/tests/,cuda-kernels cuda-shapes cuda-endings cuda-nested cuda-nested-graph \
	opencl-traffic opencl-client region_client)

check-nvidia: nvidia-workloads
	scripts/check-nvidia --build $(BUILD)

.PHONY: nvidia-workloads check-nvidia
