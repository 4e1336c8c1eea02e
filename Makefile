VERSION = 0.1.0

prefix = /usr/local
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
datarootdir = $(prefix)/share
mandir = $(datarootdir)/man
docdir = $(datarootdir)/doc/bgo
completiondir = $(datarootdir)/bash-completion/completions

BUILD = build
CFLAGS = -O3 -g
FUZZ_SECONDS = 60
INSTALL = install
PKG_CONFIG = pkg-config

BUILD_PACKAGES = gcc gfortran libc6-dev pkg-config libcsv-dev libcjson-dev libopenblas-openmp-dev \
	liblapacke-dev libnlopt-dev libgsl-dev libutf8proc-dev check parallel
LINT_PACKAGES = clang clang-format clang-tidy libclang-rt-dev libomp-dev mandoc
DEB_PACKAGES = dpkg-dev

TEST_WARNINGS = -Wall -Wextra -Wno-missing-field-initializers
WARNINGS = $(TEST_WARNINGS) -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wcast-qual \
	-Wwrite-strings -Wstrict-prototypes -Wmissing-prototypes -Wvla

# Expanded only when a recipe runs, by which time `deps` has installed pkg-config.
INCLUDES = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I openblas libcjson))
BGO_CPPFLAGS = -Isrc $(INCLUDES) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DBGO_VERSION='"$(VERSION)"'
# The three -f options let loops with sqrt and comparisons be vectorised; none reorders arithmetic.
BGO_CFLAGS = -std=c11 -fopenmp -fno-math-errno -fno-trapping-math -ffp-contract=fast
# OpenBLAS comes before GSL, whose own slow CBLAS has the same symbols.
LIBRARIES = lapacke openblas nlopt gsl cjson csv utf8proc m
SHARED_LIBS = $(addprefix -l,$(LIBRARIES))
# Loading these as shared libraries takes a third of a small job's time, so their archives are used
# if all are installed. `make BGO_LIBS='$(SHARED_LIBS)'` never uses them.
# clang has an OpenMP library of its own. With gcc, --as-needed keeps a second libgomp from loading
# and binding threads before ours starts.
ARCHIVED = lapacke openblas gsl csv utf8proc gfortran quadmath \
	$(if $(findstring clang,$(shell $(CC) --version)),,gomp gcc_eh)
ARCHIVES = $(foreach name,$(ARCHIVED),$(wildcard $(shell $(CC) -print-file-name=lib$(name).a)))
BGO_LIBS = $(if $(word $(words $(ARCHIVED)),$(ARCHIVES)),$(ARCHIVES) -Xlinker --as-needed \
	$(addprefix -l,$(filter-out $(ARCHIVED),$(LIBRARIES))),$(SHARED_LIBS))
COMPILE = $(CC) $(BGO_CPPFLAGS) $(CPPFLAGS) $(BGO_CFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(BGO_CFLAGS) $(CFLAGS) $(LDFLAGS)

LIBRARY_SOURCES = $(wildcard src/*/*.c src/*/*/*.c)
TEST_SOURCES = $(wildcard tests/*.c tests/unit/*.c tests/cli/*.c)
BENCH_SOURCES = $(wildcard tests/bench/*.c)
FUZZ_SOURCES = $(wildcard tests/fuzz/*.c)
C_FILES = $(wildcard src/*.c src/*/*.[ch] src/*/*/*.[ch] tests/*.[ch] tests/*/*.[ch])
MAN_PAGES = $(wildcard man/*.[157])
EXAMPLES = $(wildcard data/*)
DIST_FILES = COPYING Makefile NEWS README .ci .clang-format .clang-tidy .gitignore data man src tests
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))

.PHONY: all deps deps-lint deps-deb demo check sanitize fuzz fuzz-run layers lint format bench \
	install uninstall dist deb clean
.DELETE_ON_ERROR:
.PRECIOUS: $(BUILD)/fuzz-% $(BUILD)/tests/%.o

all: $(BUILD)/bgo

# With `make -j deps check`, nothing is compiled until the packages are in.
AFTER_DEPS = $(filter deps deps-lint deps-deb,$(MAKECMDGOALS))

deps: PACKAGES = $(BUILD_PACKAGES)
deps-lint: PACKAGES = $(LINT_PACKAGES)
deps-deb: PACKAGES = $(DEB_PACKAGES)
deps-lint deps-deb: deps
deps deps-lint deps-deb:
	@missing=; for package in $(PACKAGES); do \
	    dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || \
	        missing="$$missing $$package"; \
	done; \
	[ -z "$$missing" ] || { \
	    sudo=; [ "$$(id -u)" = 0 ] || sudo=sudo; echo "Installing$$missing"; \
	    $$sudo apt-get update -qq && $$sudo env DEBIAN_FRONTEND=noninteractive \
	        apt-get install -y -qq --no-install-recommends $$missing; }

$(BUILD)/src/%.o: src/%.c Makefile | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(COMPILE) $(WARNINGS) -c $< -o $@

$(BUILD)/tests/%.o: tests/%.c Makefile | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(COMPILE) -Itests $(TEST_WARNINGS) -c $< -o $@

$(BUILD)/libbgo.a: $(call objects,$(LIBRARY_SOURCES))
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/bgo: $(BUILD)/src/main.o $(BUILD)/libbgo.a
	$(LINK) $^ $(BGO_LIBS) $(LDLIBS) -o $@

$(BUILD)/bgo-tests: $(call objects,$(TEST_SOURCES)) $(BUILD)/libbgo.a
	$(LINK) $^ $(BGO_LIBS) $(shell $(PKG_CONFIG) --libs check) $(LDLIBS) -o $@

$(BUILD)/bgo-bench: $(call objects,$(BENCH_SOURCES)) $(BUILD)/libbgo.a
	$(LINK) $^ $(BGO_LIBS) $(LDLIBS) -o $@

$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/libbgo.a
	$(LINK) -fsanitize=fuzzer $^ $(BGO_LIBS) $(LDLIBS) -o $@

demo: $(BUILD)/bgo
	$(BUILD)/bgo suggest data/runs.csv data/candidates.csv --maximize yield

check: $(BUILD)/bgo $(BUILD)/bgo-tests
	$(BUILD)/bgo-tests

sanitize:
	$(MAKE) check BUILD=$(BUILD)/sanitize CPPFLAGS=-DBGO_PLAIN_CODE \
	    CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

fuzz:
	$(MAKE) fuzz-run BUILD=$(BUILD)/fuzz CC=clang WARNINGS=-w CPPFLAGS=-DBGO_PLAIN_CODE \
	    CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

fuzz-run: $(patsubst tests/fuzz/%.c,fuzz-run-%,$(FUZZ_SOURCES))

# A target starts from its earlier finds, the examples and any tests/fuzz/NAME.seeds/, and uses the
# words in any tests/fuzz/NAME.dict.
fuzz-run-%: $(BUILD)/fuzz-%
	@mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=60 -verbosity=0 -print_funcs=0 \
	    -print_final_stats=1 -artifact_prefix=$(BUILD)/$*- $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
	    $(BUILD)/corpus/$* data $(wildcard tests/fuzz/$*.seeds)

bench: $(BUILD)/bgo $(BUILD)/bgo-bench
	$(BUILD)/bgo-bench $(abspath $(BUILD)/bgo) $(BENCH)

$(BUILD)/tidy/%.ok: %.c $(filter %.h,$(C_FILES)) .clang-tidy | $(AFTER_DEPS)
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(BGO_CPPFLAGS) -Itests -std=c11 -fopenmp
	@touch $@

# A folder includes only itself and those before it, and each model is private to src/model.
LAYERS = base platform table expr space schema data model acquire search diagnose backtest run \
	report cli
layers:
	@! { for layer in $(LAYERS); do allowed="$$allowed$${allowed:+|}$$layer"; \
	        grep -rn '^#include "' src/$$layer | grep -vE "\"($$allowed)/"; done; \
	    grep -rnE --exclude-dir=model '^#include "model/.*/' src; } | sed 's/$$/ is not allowed here/' | grep .

lint: layers $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
	clang-format --dry-run --Werror $(C_FILES)
	mandoc -Tlint -Wwarning $(MAN_PAGES)
	$(MAKE) all BUILD=$(BUILD)/strict CC=gcc CFLAGS='-O2 -Werror -Wdouble-promotion'
	$(MAKE) check BUILD=$(BUILD)/clang CC=clang CFLAGS='-O2 -Werror'

format:
	clang-format -i $(C_FILES)

man_path = "$(DESTDIR)$(mandir)/man$(subst .,,$(suffix $(1)))/$(notdir $(1))"

install: $(BUILD)/bgo
	$(INSTALL) -D $(BUILD)/bgo "$(DESTDIR)$(bindir)/bgo"
	$(foreach page,$(MAN_PAGES),$(INSTALL) -D -m 644 $(page) $(call man_path,$(page)) &&) true
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(docdir)" README NEWS
	$(INSTALL) -D -m 644 -t "$(DESTDIR)$(docdir)/examples" $(EXAMPLES)
	$(BUILD)/bgo --completion > $(BUILD)/bgo.bash
	$(INSTALL) -D -m 644 $(BUILD)/bgo.bash "$(DESTDIR)$(completiondir)/bgo"

uninstall:
	rm -f "$(DESTDIR)$(bindir)/bgo" "$(DESTDIR)$(completiondir)/bgo"
	rm -f "$(DESTDIR)$(docdir)/README" "$(DESTDIR)$(docdir)/NEWS"
	rm -f $(foreach page,$(MAN_PAGES),$(call man_path,$(page)))
	rm -f $(foreach file,$(EXAMPLES),"$(DESTDIR)$(docdir)/examples/$(notdir $(file))")
	-rmdir "$(DESTDIR)$(docdir)/examples" "$(DESTDIR)$(docdir)"

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/bgo-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
	    --mode=go=rX --exclude-backups --transform='s|^|bgo-$(VERSION)/|S' $(DIST_FILES)

define DEB_CONTROL
Package: bgo
Version: $(VERSION)
Architecture: $(shell dpkg --print-architecture)
Maintainer: bgo <bgo@example.org>
Installed-Size: @SIZE@
Depends: libopenblas0-openmp | libopenblas0, @LIBRARIES@
Suggests: bash-completion, parallel
Section: science
Priority: optional
Description: choose the next experiment by Bayesian optimisation
 bgo reads results and untried settings from CSV files, fits a model, and
 ranks what is worth trying.
endef

DEB = $(BUILD)/deb
DEB_ROOT = $(DEB)/debian/bgo

# The libraries' own packages say what to depend on, except that any flavour of OpenBLAS will do
# and the OpenMP one is best.
deb: export CONTROL = $(DEB_CONTROL)
deb: $(BUILD)/bgo
	rm -rf $(DEB)
	$(MAKE) install DESTDIR=$(abspath $(DEB_ROOT)) prefix=/usr
	$(LINK) -s $(BUILD)/src/main.o $(BUILD)/libbgo.a $(SHARED_LIBS) $(LDLIBS) -o $(DEB_ROOT)/usr/bin/bgo
	gzip -9n $(DEB_ROOT)/usr/share/man/*/*
	echo 'bgo is under the GPL, version 3 or later: /usr/share/common-licenses/GPL-3' \
	    > $(DEB_ROOT)/usr/share/doc/bgo/copyright
	mkdir $(DEB_ROOT)/DEBIAN
	cd $(DEB) && touch debian/control && \
	    needs=$$(dpkg-shlibdeps -O -xlibopenblas0 --warnings=0 debian/bgo/usr/bin/bgo) && \
	    printf '%s\n' "$$CONTROL" | sed -e "s/@LIBRARIES@/$${needs#*=}/" \
	        -e "s/@SIZE@/$$(du -sk debian/bgo | cut -f1)/" > debian/bgo/DEBIAN/control
	chmod -R go=rX,ug-s $(DEB_ROOT)
	dpkg-deb --root-owner-group --build $(DEB_ROOT) $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/*/*/*/*.d)
