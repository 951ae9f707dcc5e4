AC_INIT([gpuprof], [0.1.0])
AC_CONFIG_SRCDIR([src/gpuprof/main.c])
AC_PROG_CC
PKG_PROG_PKG_CONFIG

PKG_CHECK_MODULES([CORE], [libdrm pciaccess json-c expat ncursesw], [],
    [AC_MSG_ERROR([$CORE_PKG_ERRORS
On Debian and Ubuntu, scripts/install-packages build installs what is missing.])])
PKG_CHECK_MODULES([CUNIT], [cunit], [], [AC_MSG_WARN([CUnit is missing: make check needs it])])

AC_CONFIG_FILES([config.mk])
AC_OUTPUT
