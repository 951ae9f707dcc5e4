VULKAN_CLIENT_SOURCES := $(wildcard tests/graphics/vulkan_*.c)

ifeq ($(HAVE_VULKAN),yes)
$(BUILD)/tests/vulkan-client: $(call shared_objects,$(VULKAN_CLIENT_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lvulkan -lxcb

$(BUILD)/tests/%.spv: tests/graphics/%.comp
	@mkdir -p $(@D)
	glslangValidator --quiet -V -o $@ $<

$(BUILD)/tests/posing-layer.so: $(call shared_objects,tests/graphics/posing_layer.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -Wl,-Bsymbolic -o $@ $^

$(BUILD)/tests/layers/posing.json: tests/graphics/posing_layer.json
	install -D -m 644 $< $@

test-programs: $(addprefix $(BUILD)/tests/,vulkan-client spin.spv copy.spv posing-layer.so layers/posing.json)
else
NOT_COMPILED += $(VULKAN_CLIENT_SOURCES) tests/graphics/posing_layer.c
endif
