AC_INIT([gpuprof], [0.1.0])
AC_CONFIG_SRCDIR([src/gpuprof/main.c])
AC_PROG_CC
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])

# pkg-config is called directly, since its m4 macros would make automake a build dependency.
# GPUPROF_LIBRARY(PREFIX, PACKAGE, IF-MISSING) adds to PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([GPUPROF_LIBRARY], [
AC_MSG_CHECKING([for $2])
AS_IF([$PKG_CONFIG --exists $2], [
    AC_MSG_RESULT([yes])
    AC_SUBST([$1_CFLAGS], ["$$1_CFLAGS $($PKG_CONFIG --cflags $2)"])
    AC_SUBST([$1_LIBS], ["$$1_LIBS $($PKG_CONFIG --libs $2)"])
], [
    AC_MSG_RESULT([no])
    $3
])])

m4_foreach_w([package], [libdrm pciaccess json-c expat ncursesw], [
GPUPROF_LIBRARY([CORE], package,
    [AC_MSG_ERROR([package is missing; on Debian and Ubuntu run scripts/install-packages build])])])
GPUPROF_LIBRARY([CUNIT], [cunit], [AC_MSG_WARN([CUnit is missing: make check needs it])])

# The OpenCL tracer needs headers only. Its tests also link with the loader.
AC_CHECK_HEADER([CL/cl_layer.h], [AC_SUBST([HAVE_OPENCL], [yes])],
    [AC_MSG_WARN([the OpenCL headers are missing: --opencl will not work])],
    [#define CL_TARGET_OPENCL_VERSION 300])
AS_IF([test "$HAVE_OPENCL" = yes], [GPUPROF_LIBRARY([OPENCL], [OpenCL], [])])

AC_CONFIG_FILES([config.mk])
AC_OUTPUT
