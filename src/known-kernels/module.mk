# A program of its own, so that gpuprof does not depend on OpenCL's loader.
ifneq ($(OPENCL_LIBS),)
$(BUILD)/gpuprof-known-kernels: $(call shared_objects,src/known-kernels/main.c src/probe/opencl/device_address.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(OPENCL_LIBS)

$(call install_files,lib/gpuprof,755,$(BUILD)/gpuprof-known-kernels)
else
NOT_COMPILED += src/known-kernels/main.c
endif
