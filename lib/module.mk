$(CORE): $(call objects,$(call sources_under,lib))
	rm -f $@
	$(AR) rcs $@ $^

# The compiler's dependency lists miss the files that EMBED_TEXT takes in.
embedded_in = $(shell grep -A1 '^EMBED_TEXT' $1 | grep -oE '"[^" ]+/[^" ]+"' | tr -d '"')
$(foreach source,$(shell grep -rl --include='*.c' '^EMBED_TEXT' lib src),\
	$(eval $(call objects,$(source)) $(call shared_objects,$(source)): $(call embedded_in,$(source))))
