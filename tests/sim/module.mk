SIM_TEST_PROGRAMS := $(patsubst tests/sim/%.c,$(BUILD)/sim-%,$(call sources_under,tests/sim))

$(SIM_TEST_PROGRAMS): $(BUILD)/sim-%: $(BUILD)/obj/tests/sim/%.o
	$(LINK) -o $@ $^ $(CORE_LIBS)

test-programs: $(SIM_TEST_PROGRAMS)
