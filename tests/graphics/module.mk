VULKAN_CLIENT_SOURCES := $(wildcard tests/graphics/vulkan_*.c)

ifeq ($(HAVE_VULKAN),yes)
$(BUILD)/tests/vulkan-client: $(call shared_objects,$(VULKAN_CLIENT_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lvulkan -lxcb

$(BUILD)/tests/%.spv: tests/graphics/%.comp
	@mkdir -p $(@D)
	glslangValidator --quiet -V -o $@ $<

$(BUILD)/tests/%-layer.so: $(call shared_objects,tests/graphics/%_layer.c tests/graphics/test_layer.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -Wl,-Bsymbolic -o $@ $^

$(BUILD)/tests/steady-clock.so: $(call shared_objects,tests/graphics/steady_clock.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^ -ldl

$(BUILD)/tests/layers/%.json: tests/graphics/%_layer.json
	install -D -m 644 $< $@

test-programs nvidia-workloads: $(addprefix $(BUILD)/tests/,vulkan-client spin.spv copy.spv \
	steady-clock.so $(foreach layer,posing windowless,$(layer)-layer.so layers/$(layer).json))
else
NOT_COMPILED += $(wildcard tests/graphics/*.c)
endif
