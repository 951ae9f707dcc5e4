# A program of its own, so that gpuprof does not depend on OpenCL's loader.
ifneq ($(OPENCL_LIBS),)
$(BUILD)/gpuprof-known-kernels: $(call shared_objects,src/known-kernels/main.c)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(OPENCL_LIBS)

$(call install_files,lib/gpuprof,755,$(BUILD)/gpuprof-known-kernels)

$(BUILD)/tests/pci-address.so: $(call shared_objects,tests/programs/pci_address.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^ -ldl

test-programs: $(BUILD)/tests/pci-address.so
else
NOT_COMPILED += src/known-kernels/main.c tests/programs/pci_address.c
endif
