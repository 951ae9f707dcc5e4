$(BUILD)/libgpuprof-opengl.so: $(call shared_objects,$(call sources_under,src/probe/opengl)) \
		$(LOOKUP_OBJECT) $(TRACER_OBJECTS)
	$(LINK_PROBE) -o $@ $^ -ldl

$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-opengl.so)
