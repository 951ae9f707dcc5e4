# The program's end of the channel, for every library that is loaded into a profiled program.
CHANNEL_OBJECTS := $(call shared_objects,$(call sources_under,src/probe/channel) \
	lib/base/warning_codes.c lib/wire/span.c)
# Such a library registers handlers for fork and exit, so it must never be unloaded.
LINK_PROBE = $(LINK_SHARED) -Wl,-z,nodelete

$(BUILD)/tests/channel-client: $(call shared_objects,tests/programs/channel_client.c) $(CHANNEL_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^

test-programs: $(BUILD)/tests/channel-client

# It defines dlsym(), so it stays out of the archive.
LOOKUP_OBJECT := $(call shared_objects,src/probe/common/lookup.c)
# What the tracers of several APIs need alike. Each takes from the archive only what it uses.
$(BUILD)/libtracer.a: $(filter-out $(LOOKUP_OBJECT),$(call shared_objects,\
		$(call sources_under,src/probe/common) lib/base/array.c))
	rm -f $@
	$(AR) rcs $@ $^

TRACER_OBJECTS := $(CHANNEL_OBJECTS) $(BUILD)/libtracer.a

OPENCL_SOURCES := $(call sources_under,src/probe/opencl src/probe/timestamps)
OPENCL_CLIENT_SOURCES := $(wildcard tests/programs/opencl_*.c)

REWRITER_OBJECTS := $(call objects,src/probe/timestamps/rewrite.c src/probe/timestamps/tokens.c)

$(BUILD)/unit-tests: $(call objects,src/probe/common/device_clock.c src/probe/common/tick_clock.c \
	src/probe/timestamps/summary.c) \
	$(REWRITER_OBJECTS)

$(BUILD)/tests/probe-rewrite: $(call objects,tests/programs/probe_rewrite.c) $(REWRITER_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^

test-programs: $(BUILD)/tests/probe-rewrite

ifeq ($(HAVE_OPENCL),yes)
$(BUILD)/libgpuprof-opencl.so: $(call shared_objects,$(OPENCL_SOURCES) lib/wire/probe.c \
		lib/wire/distribution.c) $(TRACER_OBJECTS)
	$(LINK_PROBE) -o $@ $^ -ldl

$(call install_files,lib/gpuprof,644,$(BUILD)/libgpuprof-opencl.so)

$(BUILD)/tests/unloading-loader: $(call shared_objects,tests/programs/unloading_loader.c)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -ldl

$(BUILD)/tests/flush-spy.so: $(call shared_objects,tests/programs/flush_spy.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^

$(BUILD)/tests/posing-driver.so: $(call shared_objects,tests/programs/posing_driver.c)
	@mkdir -p $(@D)
	$(LINK_SHARED) -o $@ $^ -ldl

test-programs: $(addprefix $(BUILD)/tests/,unloading-loader flush-spy.so posing-driver.so)
else
NOT_COMPILED += $(OPENCL_SOURCES) $(OPENCL_CLIENT_SOURCES) \
	$(addprefix tests/programs/,probe_client.c unloading_loader.c flush_spy.c posing_driver.c)
endif

ifneq ($(OPENCL_LIBS),)
$(BUILD)/tests/opencl-client: $(call shared_objects,$(OPENCL_CLIENT_SOURCES))
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(OPENCL_LIBS)

$(BUILD)/tests/probe-client: $(call shared_objects,tests/programs/probe_client.c)
	@mkdir -p $(@D)
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(OPENCL_LIBS)

test-programs: $(BUILD)/tests/opencl-client $(BUILD)/tests/probe-client
endif
