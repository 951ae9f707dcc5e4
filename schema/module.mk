$(call install_files,share/gpuprof/schema,644,$(wildcard schema/*.json))
