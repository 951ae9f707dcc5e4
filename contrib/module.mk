$(call install_files,share/doc/gpuprof,644,contrib/gpuprof-prometheus.service)
