$(BUILD)/gpuprof: $(call objects,$(call sources_under,src/gpuprof)) $(CORE)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lm

$(call install_files,bin,755,$(BUILD)/gpuprof)

$(BUILD)/unit-tests: $(call objects,src/gpuprof/doctor/invariants.c src/gpuprof/doctor/known_work.c)
