AC_PREREQ([2.69])
AC_INIT([modscope], [1.0.0])
AC_CONFIG_SRCDIR([include/modscope/modscope.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux/m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

# The library
AC_SEARCH_LIBS([exp], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([iconv_open], [iconv])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is missing])])
PKG_CHECK_MODULES([CORE], [openblas lapacke zlib libzip expat jansson])
AC_ARG_WITH([matio], [AS_HELP_STRING([--without-matio], [do not read MATLAB .mat files])],
    [], [with_matio=check])
AS_IF([test "$with_matio" != no],
    [PKG_CHECK_MODULES([MATIO], [matio],
        [with_matio=found],
        [AS_IF([test "$with_matio" = yes], [AC_MSG_ERROR([matio is missing])])])])
# matio and the dozens of libraries behind it are loaded only for a MATLAB file, by the name that
# the linker would have recorded.
AS_IF([test "$with_matio" = found], [
    saved_LIBS=$LIBS
    LIBS="$MATIO_LIBS $LIBS"
    AC_LINK_IFELSE([AC_LANG_CALL([], [Mat_Open])],
        [matio_soname=`$OBJDUMP -p conftest$EXEEXT | $AWK '/NEEDED.*matio/ { print $NF }'`])
    LIBS=$saved_LIBS
    AS_IF([test -z "$matio_soname"], [AC_MSG_ERROR([matio has no shared library; use --without-matio])])
    AC_DEFINE([HAVE_MATIO], [1], [MATLAB files can be read.])
    AC_DEFINE_UNQUOTED([MATIO_SONAME], ["$matio_soname"], [What to dlopen for matio.])])

# The program
PKG_CHECK_MODULES([FRONT], [ncursesw cairo])

# The tests
PKG_CHECK_MODULES([TEST], [cmocka vterm], [],
    [AC_MSG_WARN([make check needs cmocka and libvterm])])

AC_CACHE_CHECK([whether functions can be cloned for AVX2], [ms_cv_target_clones],
    [AC_LINK_IFELSE([AC_LANG_PROGRAM(
        [[__attribute__((target_clones("avx2", "default"))) static int zero(void) { return 0; }]],
        [[return zero();]])], [ms_cv_target_clones=yes], [ms_cv_target_clones=no])])
AS_IF([test "$ms_cv_target_clones" = yes],
    [AC_DEFINE([HAVE_TARGET_CLONES], [1], [Functions can be cloned for AVX2.])])

WARNINGS="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual"
WARNINGS="$WARNINGS -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST])],
    [SANITIZERS="-fsanitize=$enableval -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile data/modscope.pc])
AC_OUTPUT
