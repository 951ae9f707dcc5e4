MAN_PAGES := $(patsubst man/%.in,$(BUILD)/man/%,$(wildcard man/*.in))

# A page's line @OPTIONS@ becomes the options of the program or subcommand that it is named after.
help_of = $(BUILD)/$(if $(filter $1,gpuprof-sim gpuprof-fetch-catalogue),$1,$(subst -, ,$1)) --help
FILL_PAGE = sed -e 's/@VERSION@/$(VERSION)/'

$(BUILD)/man/%.1: man/%.1.in man/options.awk $(addprefix $(BUILD)/,gpuprof gpuprof-sim gpuprof-fetch-catalogue)
	@mkdir -p $(@D)
	$(call help_of,$*) >$@.help
	awk -f man/options.awk $@.help | $(FILL_PAGE) -e '/^@OPTIONS@$$/{r /dev/stdin' -e 'd}' $< >$@
	rm $@.help

$(BUILD)/man/%: man/%.in config.mk
	@mkdir -p $(@D)
	$(FILL_PAGE) $< >$@

$(foreach section,1 3 5,\
	$(call install_files,share/man/man$(section),644,$(filter %.$(section),$(MAN_PAGES))))
$(call install_files,share/doc/gpuprof,644,$(wildcard docs/*.md))
$(call install_files,share/doc/gpuprof/images,644,$(wildcard docs/images/*))
