UNIT := $(BUILD)/gpuprof-prometheus.service

# PREFIX may be given to make install alone, so the file is compared every time.
.PHONY: any-prefix
$(UNIT): contrib/gpuprof-prometheus.service any-prefix
	@mkdir -p $(@D)
	@unit=$$(sed 's|/usr/local/bin|$(PREFIX)/bin|' $<) && \
		{ [ "$$unit" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$unit" >$@; }

$(call install_files,lib/systemd/system,644,$(UNIT))
$(call install_files,share/doc/gpuprof,644,$(UNIT) contrib/grafana-dashboard.json contrib/prometheus-alerts.yml)
