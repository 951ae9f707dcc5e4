# The distribution's Python is the one that sees its python3-* packages.
PYTHON ?= /usr/bin/python3

$(BUILD)/unit-tests: $(call objects,$(call sources_under,tests/unit)) $(CORE)
	$(LINK) -o $@ $^ $(CORE_LIBS) $(CUNIT_LIBS) -lm

check: check-unit check-cli

check-unit: $(BUILD)/unit-tests
	$<

# Modules add the programs that their tests run to this target.
test-programs: all $(BUILD)/unit-tests

check-cli: test-programs
	GPUPROF_BUILD=$(abspath $(BUILD)) $(PYTHON) -m pytest tests/cli $(PYTEST_FLAGS)

.PHONY: check check-unit check-cli test-programs
