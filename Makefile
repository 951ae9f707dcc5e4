# make                     build into build/
# make SANITIZE=1          build into build/sanitize/, with ASan and UBSan
# make WERROR=1            treat warnings as errors
# make check | lint | format | install | uninstall | dist | clean | distclean
#
# Each program's rules are in the module.mk beside its sources.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

ifeq ($(filter clean distclean format,$(MAKECMDGOALS)),)
include config.mk
endif

configure: configure.ac
	autoconf --force

config.mk: configure config.mk.in
	if [ -x config.status ]; then ./config.status --recheck && ./config.status; else ./configure; fi

BUILD := $(if $(SANITIZE),build/sanitize,build)

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wstrict-prototypes \
	-Wmissing-prototypes $(if $(WERROR),-Werror)
ifdef SANITIZE
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Linked statically, ASan comes first whatever is in LD_PRELOAD.
SANITIZER_RUNTIME := -static-libasan -static-libubsan
# Code loaded into other programs cannot bring a runtime, so it traps instead.
SHARED_SANITIZERS := -fsanitize=undefined -fsanitize-undefined-trap-on-error
endif

PROJECT_CPPFLAGS = -D_GNU_SOURCE -DGPUPROF_VERSION='"$(VERSION)"' -Ilib -Isrc \
	$(patsubst -I%,-isystem %,$(sort $(filter -I%,$(CORE_CFLAGS)))) $(CPPFLAGS)
COMPILE = $(CC) -std=gnu11 -pthread $(PROJECT_CPPFLAGS) $(WARNINGS) $(CFLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(SANITIZERS) $(SANITIZER_RUNTIME) $(LDFLAGS) -Wl,--as-needed
LINK_SHARED = $(CC) -shared -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -Wl,-z,defs

sources_under = $(sort $(shell find $1 -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
shared_objects = $(patsubst %.c,$(BUILD)/pic/%.o,$1)

$(BUILD)/obj/%.o: %.c config.mk
	@mkdir -p $(@D)
	$(COMPILE) $(SANITIZERS) -c -o $@ $<

$(BUILD)/pic/%.o: %.c config.mk
	@mkdir -p $(@D)
	$(COMPILE) $(SHARED_SANITIZERS) -fPIC -fvisibility=hidden -c -o $@ $<

# $(call install_files,FOLDER UNDER PREFIX,MODE,FILES) serves both install and uninstall.
# The mode of a symbolic link is "link".
INSTALLED :=
install_files = $(eval INSTALLED += $(foreach file,$3,$1:$2:$(file)))
copy_with_mode = $(if $(filter link,$1),cp -Pf,install -D -m $1)
field = $(word $1,$(subst :, ,$2))
installed_path = "$(DESTDIR)$(PREFIX)/$(call field,1,$1)/$(notdir $(call field,3,$1))"

define newline


endef

CORE := $(BUILD)/libcore.a
# Sources of optional modules that configure found no headers for.
NOT_COMPILED :=

include $(sort $(wildcard */module.mk */*/module.mk)) $(sort $(wildcard */*/*/module.mk))
-include $(shell find $(BUILD)/obj $(BUILD)/pic -name '*.d' 2>/dev/null)

INSTALLED_SOURCES = $(foreach entry,$(INSTALLED),$(call field,3,$(entry)))

all: $(INSTALLED_SOURCES)

install: all
	$(foreach entry,$(INSTALLED),$(call copy_with_mode,$(call field,2,$(entry))) \
		$(call field,3,$(entry)) $(call installed_path,$(entry))$(newline))

uninstall:
	$(foreach entry,$(INSTALLED),rm -f $(call installed_path,$(entry))$(newline))
	for own in lib/gpuprof share/gpuprof share/doc/gpuprof; do \
		[ ! -d "$(DESTDIR)$(PREFIX)/$$own" ] || \
		find "$(DESTDIR)$(PREFIX)/$$own" -type d -empty -delete; \
	done

C_FILES := $(sort $(shell find examples lib src tests -name '*.[ch]'))
SHELL_SCRIPTS = $(shell grep -rlE '^\#(!| shellcheck shell=).*\b(ba)?sh$$' .ci completion scripts src tests)
TIDY_STAMPS = $(patsubst %,build/tidy/%.ok,$(filter-out $(NOT_COMPILED),$(filter %.c,$(C_FILES))))

build/tidy/%.ok: % .clang-tidy config.mk
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- -std=gnu11 $(PROJECT_CPPFLAGS) 2>/dev/null
	@$(CC) $(PROJECT_CPPFLAGS) -MM -MP -MT $@ -MF $@.d $<
	@touch $@
-include $(wildcard $(TIDY_STAMPS:=.d))

lint: $(TIDY_STAMPS)
	clang-format --dry-run -Werror $(C_FILES)
	shellcheck -x $(SHELL_SCRIPTS)

format:
	clang-format -i $(C_FILES)

# Of the last commit. Everything in it has one time, so nothing needs autoconf to be run again.
dist: configure
	@mkdir -p build
	git archive --prefix=gpuprof-$(VERSION)/ --add-file=configure -o build/gpuprof-$(VERSION).tar.gz HEAD

clean:
	rm -rf build

distclean: clean
	rm -rf autom4te.cache config.log config.status config.mk

.PHONY: all install uninstall lint format dist clean distclean
