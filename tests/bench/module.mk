BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,tests/bench/make_recording.c tests/bench/accumulate.c tests/bench/gate.c tests/bench/monitors.c tests/bench/trend.c)

$(BENCH_PROGRAMS): $(BUILD)/bench/%: $(BUILD)/obj/tests/bench/%.o $(CORE)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lm

# Built with the tests, so that they cannot rot. Other modules add theirs here too.
test-programs: $(BENCH_PROGRAMS)

# make bench BENCHMARKS=decode runs tests/bench/decode_bench.py alone.
BENCHMARKS ?= $(patsubst tests/bench/%_bench.py,%,$(wildcard tests/bench/*_bench.py))

bench: test-programs
	$(foreach name,$(BENCHMARKS),\
		GPUPROF_BUILD=$(abspath $(BUILD)) $(PYTHON) tests/bench/$(name)_bench.py$(newline))

.PHONY: bench
