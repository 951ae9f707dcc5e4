$(BUILD)/libgpuprof-markers.so: $(call shared_objects,$(call sources_under,src/probe/markers) \
		$(filter-out %/regions.c,$(call sources_under,src/probe/regions)) lib/wire/cpu_events.c) \
		$(TRACER_OBJECTS)
	$(LINK_PROBE) -Wl,-z,now -o $@ $^ -lm -ldl

$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-markers.so)

# Its headers are not there until the tests fetch them.
NOT_COMPILED += tests/programs/marker_client.c
