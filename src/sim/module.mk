SIM_MODEL := $(call sources_under,src/sim/model)

$(BUILD)/gpuprof-sim: $(call objects,$(call sources_under,src/sim/launcher) $(SIM_MODEL)) $(CORE)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lm

$(BUILD)/libgpuprof-sim.so: $(call shared_objects,$(call sources_under,src/sim/preload) $(SIM_MODEL))
	$(LINK_SHARED) -o $@ $^ -ldl

# Reports are made while the profiler is being timed, and these loops are most of that work.
$(call shared_objects,src/sim/preload/report.c src/sim/preload/stream.c src/sim/model/workload.c): \
	COMPILE += -O3 -funroll-loops

$(call install_files,bin,755,$(BUILD)/gpuprof-sim)
$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-sim.so)
