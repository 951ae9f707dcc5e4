$(BUILD)/gpuprof-fetch-catalogue: src/fetch/fetch-catalogue.sh src/fetch/pinned.txt config.mk
	@mkdir -p $(@D)
	sed -e 's/@VERSION@/$(VERSION)/' -e '/^@PINNED@$$/{r src/fetch/pinned.txt' -e 'd}' $< >$@
	chmod 755 $@

$(call install_files,bin,755,$(BUILD)/gpuprof-fetch-catalogue)
