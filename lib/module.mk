$(CORE): $(call objects,$(call sources_under,lib))
	rm -f $@
	$(AR) rcs $@ $^
