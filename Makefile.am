# Each folder lists its own files in its module.am.
ACLOCAL_AMFLAGS = -I build-aux/m4

AM_CPPFLAGS = -include config.h -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/tests \
    -DTEST_SOURCE='"$(abs_srcdir)"' -DTEST_BUILD='"$(abs_builddir)"' \
    $(CORE_CFLAGS) $(MATIO_CFLAGS) $(HDF5_CFLAGS) $(FRONT_CFLAGS) $(PANGO_CFLAGS) $(TEST_CFLAGS)
# Fused multiply-adds, which some compilers choose by default, would round results differently.
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -fopenmp-simd -fno-math-errno \
    -fno-trapping-math -ffp-contract=off $(WARNINGS) $(SANITIZERS)
AM_LDFLAGS = $(AS_NEEDED)

# libcore is libmodscope with its internals in reach, for the program and the tests.
# libfront is the program without its main.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =
libcore_la_LIBADD = $(CORE_LIBS)

lib_LTLIBRARIES = libmodscope.la
libmodscope_la_SOURCES =
libmodscope_la_LIBADD = libcore.la
libmodscope_la_LDFLAGS = $(AM_LDFLAGS) -version-info 1:0:0
pkginclude_HEADERS = include/modscope/base.h include/modscope/evidence.h \
    include/modscope/trust.h include/modscope/figure_options.h include/modscope/features.h \
    include/modscope/annotations.h include/modscope/description.h \
    include/modscope/graph.h include/modscope/io.h include/modscope/measure.h \
    include/modscope/modscope.h include/modscope/optimize.h include/modscope/partition.h \
    include/modscope/points.h include/modscope/dataset.h include/modscope/settings.h \
    include/modscope/analysis.h include/modscope/support.h include/modscope/view.h \
    include/modscope/exploration.h include/modscope/resolution.h
pkgconfig_DATA = data/modscope.pc

bin_PROGRAMS =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE bootstrap tests/support/leaks.supp tests/support/races.supp

# A test program is one C file, linked with everything.
check_LTLIBRARIES = libsupport.la
libsupport_la_SOURCES =
libsupport_la_LIBADD = $(TEST_LIBS)
LDADD = libsupport.la $(front) libcore.la
check_PROGRAMS =
dist_check_SCRIPTS =
EXTRA_PROGRAMS =
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
AM_TESTS_ENVIRONMENT = \
    export LSAN_OPTIONS='suppressions="$(abs_srcdir)/tests/support/leaks.supp":print_suppressions=0'; \
    export TSAN_OPTIONS='suppressions="$(abs_srcdir)/tests/support/races.supp"';

include src/base/module.am
include src/points/module.am
include src/graph/module.am
include src/partition/module.am
include src/dataset/module.am
include src/io/module.am
include src/optimize/module.am
include src/measure/module.am
include src/evidence/module.am
include src/view/module.am
include src/analysis/module.am
include src/exploration/module.am
include tests/support/module.am

if PROGRAM
front = libfront.la
noinst_LTLIBRARIES += libfront.la
libfront_la_SOURCES =
libfront_la_LIBADD = $(FRONT_LIBS)
include src/figure/module.am
include src/cli/module.am
include src/tui/module.am
include src/python/module.am
include tests/bench/module.am
include data/examples/module.am
endif
