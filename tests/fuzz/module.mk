# make fuzz                                each target for ten minutes; needs clang and its runtime
# make fuzz-rule FUZZ_SECONDS=30           one of them
# Put what they find in tests/fuzz/inputs/TARGET, where make check replays it.

FUZZ_TARGETS := recording baseline metric_set rule fdinfo
FUZZ_SECONDS ?= 600
FUZZ_FLAGS := -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_CORE := $(patsubst %.c,build/fuzz/obj/%.o,$(call sources_under,lib))

build/fuzz/obj/%.o: %.c config.mk
	@mkdir -p $(@D)
	clang -std=gnu11 $(PROJECT_CPPFLAGS) $(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<
-include $(wildcard $(FUZZ_CORE:.o=.d))

build/fuzz/%-fuzzer: build/fuzz/obj/tests/fuzz/%.o $(FUZZ_CORE)
	clang $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ $(CORE_LIBS) -lm

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: build/fuzz/%-fuzzer
	mkdir -p build/fuzz/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=20 -artifact_prefix=build/fuzz/$*- \
		build/fuzz/corpus/$* tests/fuzz/inputs/$*

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

$(BUILD)/replay-%: $(call objects,tests/fuzz/%.c tests/fuzz/replay.c) $(CORE)
	$(LINK) -o $@ $^ $(CORE_LIBS) -lm

test-programs: $(FUZZ_TARGETS:%=$(BUILD)/replay-%)

.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)
