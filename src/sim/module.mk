SIM_MODEL := $(call sources_under,src/sim/model)

$(BUILD)/gpuprof-sim: $(call objects,$(call sources_under,src/sim/launcher) $(SIM_MODEL)) $(CORE)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lm

$(BUILD)/libgpuprof-sim.so: $(call shared_objects,$(call sources_under,src/sim/preload) $(SIM_MODEL))
	$(LINK_SHARED) -o $@ $^ -ldl

$(call install_files,bin,755,$(BUILD)/gpuprof-sim)
$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-sim.so)
