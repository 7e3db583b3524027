AC_PREREQ([2.69])
AC_INIT([modscope], [1.1.0])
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

# A library with dozens of others behind it is loaded only when it is needed: by the name that the
# linker records, which is plain text in a program of any format, and from where it was found.
# MS_LOADER(PREFIX, MODULE, FUNCTION) sets loader_name and loader_path.
AC_DEFUN([MS_LOADER], [
    saved_LIBS=$LIBS
    LIBS="$$1_LIBS $LIBS"
    loader_name=
    AC_LINK_IFELSE([AC_LANG_CALL([], [$3])],
        [[loader_name=`LC_ALL=C tr -cs 'A-Za-z0-9._-' '[\n*]' <conftest$EXEEXT |
            $EGREP '^lib$2[_a-z]*[-.0-9]*\.(so|dylib)' | sed 1q`]])
    LIBS=$saved_LIBS
    AS_IF([test -z "$loader_name"], [AC_MSG_ERROR([$2 has no shared library])])
    loader_path=$loader_name
    for flag in $LDFLAGS $$1_LIBS; do
        AS_CASE([$flag], [-L/*], [AS_IF([test -f "${flag#-L}/$loader_name"],
            [loader_path=${flag#-L}/$loader_name; break])])
    done])

# MS_ON_DEMAND(PREFIX, MODULE, LEAST VERSION, FUNCTION, WHAT IT READS) is for an optional one.
AC_DEFUN([MS_ON_DEMAND], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [do not read $5])], [], [with_$2=check])
    AS_IF([test "$with_$2" != no],
        [PKG_CHECK_MODULES([$1], [$2 >= $3],
            [with_$2=found],
            [AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([$2 is missing])])])])
    AS_IF([test "$with_$2" = found], [
        MS_LOADER([$1], [$2], [$4])
        AC_DEFINE([HAVE_$1], [1], [$5 can be read.])
        AC_DEFINE_UNQUOTED([$1_PATH], ["$loader_path"], [Where $2 was found.])
        AC_DEFINE_UNQUOTED([$1_NAME], ["$loader_name"], [What the loader knows $2 by.])])])
MS_ON_DEMAND([MATIO], [matio], [1.5], [Mat_Open], [MATLAB .mat files])
MS_ON_DEMAND([HDF5], [hdf5], [1.10.7], [H5open], [.h5ad and .h5 files])

# The program
AC_ARG_ENABLE([program],
    [AS_HELP_STRING([--disable-program], [build only the library, without ncurses and cairo])])
AM_CONDITIONAL([PROGRAM], [test "$enable_program" != no])
AM_CONDITIONAL([NATIVE], [test "$cross_compiling" != yes])
test_modules=cmocka
AS_IF([test "$enable_program" != no], [
    PKG_CHECK_MODULES([FRONT], [ncursesw >= 6.1 cairo >= 1.16 libpng libsixel zlib])
    PKG_CHECK_MODULES([PANGO], [pangocairo >= 1.44])
    MS_LOADER([PANGO], [pangocairo], [pango_cairo_font_map_new])
    # GLib's headers are not written for our warnings.
    PANGO_CFLAGS=`echo " $PANGO_CFLAGS" | sed 's/ -I/ -isystem /g'`
    PANGO_CFLAGS="$PANGO_CFLAGS -DPANGO_NAME='\"$loader_name\"' -DPANGO_PATH='\"$loader_path\"'"
    test_modules="$test_modules vterm"])

# The tests
PKG_CHECK_MODULES([TEST], [$test_modules], [], [AC_MSG_WARN([make check needs $test_modules])])

# MS_IF_LINKER_TAKES(FLAG, ACTION, [PROGRAM])
AC_DEFUN([MS_IF_LINKER_TAKES], [
    AC_MSG_CHECKING([whether the linker takes $1])
    saved_LDFLAGS=$LDFLAGS
    LDFLAGS="$LDFLAGS $1"
    AC_LINK_IFELSE([m4_default([$3], [AC_LANG_PROGRAM()])],
        [AC_MSG_RESULT([yes]); $2], [AC_MSG_RESULT([no])])
    LDFLAGS=$saved_LDFLAGS])
MS_IF_LINKER_TAKES([-Wl,--as-needed], [AC_SUBST([AS_NEEDED], ["-Wl,--as-needed"])])
# The test of failing allocations intercepts calls, and replaces the standard streams.
MS_IF_LINKER_TAKES([-Wl,--wrap=fsync], [can_intercept=yes],
    [AC_LANG_PROGRAM([[#include <stdio.h>]], [[stdout = stderr;]])])
AM_CONDITIONAL([CAN_INTERCEPT], [test "$can_intercept" = yes])

# The loader chooses between the clones. That of musl cannot, though the link may succeed.
AC_CACHE_CHECK([whether functions can be cloned for AVX2], [ms_cv_target_clones],
    [AC_LINK_IFELSE([AC_LANG_PROGRAM(
        [[#include <stdlib.h>
          #if defined __linux__ && !defined __GLIBC__
          #error no indirect functions
          #endif
          __attribute__((target_clones("avx2", "default"))) static int zero(void) { return 0; }]],
        [[return zero();]])], [ms_cv_target_clones=yes], [ms_cv_target_clones=no])])
AS_IF([test "$ms_cv_target_clones" = yes],
    [AC_DEFINE([HAVE_TARGET_CLONES], [1], [Functions can be cloned for AVX2.])])

WARNINGS="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wundef -Wvla -Wcast-qual"
WARNINGS="$WARNINGS -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings"
# clang cannot vectorize a loop that finds a maximum, which costs only time.
WARNINGS="$WARNINGS -Wno-pass-failed"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST])],
    [SANITIZERS="-fsanitize=$enableval -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile data/modscope.pc])
AC_OUTPUT
