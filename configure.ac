AC_INIT([gpuprof], [0.2.0])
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

# GPUPROF_LEAVE_OUT(WHAT, WHY) adds a line to the closing summary.
left_out=
AC_DEFUN([GPUPROF_LEAVE_OUT], [left_out="$left_out
  $1: $2"])

# The OpenCL tracer needs headers only. Its tests also link with the loader.
AC_CHECK_HEADER([CL/cl_layer.h], [AC_SUBST([HAVE_OPENCL], [yes])],
    [GPUPROF_LEAVE_OUT([--opencl and --probe], [the OpenCL headers are missing])],
    [#define CL_TARGET_OPENCL_VERSION 300])
AS_IF([test "$HAVE_OPENCL" = yes], [GPUPROF_LIBRARY([OPENCL], [OpenCL], [])])

# So does the Vulkan layer.
AC_CHECK_DECL([VK_EXT_shader_module_identifier], [AC_SUBST([HAVE_VULKAN], [yes])],
    [GPUPROF_LEAVE_OUT([--vulkan], [the Vulkan headers are missing, or older than 1.3.219])],
    [#include <vulkan/vk_layer.h>])

# And the Level Zero tracer.
AC_CHECK_DECL([zeDevicePciGetPropertiesExt], [AC_SUBST([HAVE_LEVEL_ZERO], [yes])],
    [GPUPROF_LEAVE_OUT([--level-zero], [the Level Zero headers are missing, or older than API 1.3])],
    [#include <level_zero/ze_api.h>])

# NVIDIA's counters need CUPTI from CUDA 12.6 or later. The driver need not be installed.
AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda=DIR], [the CUDA toolkit, for NVIDIA's counters (default: /usr/local/cuda, if it is there)])])
AS_IF([test "$with_cuda" != no], [
    AS_CASE([$with_cuda], [''|yes], [cuda=/usr/local/cuda], [cuda=$with_cuda])
    AC_MSG_CHECKING([for CUPTI in $cuda])
    cupti=$cuda
    AS_IF([test -d "$cuda/extras/CUPTI/include"], [cupti=$cuda/extras/CUPTI])
    cupti_cflags="-isystem $cupti/include -isystem $cuda/include -isystem src/nvidia/compat"
    AS_IF([test -d "$cuda/lib64"], [lib=lib64], [lib=lib])
    cupti_libs="-L$cupti/$lib -Wl,-rpath,$cupti/$lib -lcupti -L$cuda/$lib/stubs -lcuda"
    own_cppflags=$CPPFLAGS own_libs=$LIBS CPPFLAGS="$CPPFLAGS $cupti_cflags" LIBS=$cupti_libs
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[
        #include <cupti_pmsampling.h>
        #include <cupti_range_profiler.h>]],
        [[return cuInit(0) + cuptiPmSamplingEnable(0) + cuptiRangeProfilerEnable(0);]])],
        [AC_SUBST([CUPTI_CFLAGS], [$cupti_cflags]) AC_SUBST([CUPTI_LIBS], [$cupti_libs])])
    CPPFLAGS=$own_cppflags LIBS=$own_libs
    AS_IF([test -n "$CUPTI_LIBS"], [AC_MSG_RESULT([yes])], [test -z "$with_cuda"], [AC_MSG_RESULT([no])],
        [AC_MSG_ERROR([$cuda has no CUPTI with PM sampling and the range profiler; name CUDA 12.6 or later with --with-cuda=DIR])])])
AS_IF([test -n "$CUPTI_LIBS"], [AC_CHECK_LIB([iberty], [cplus_demangle_v3], [:],
    [AC_MSG_ERROR([libiberty is missing, which the CUDA tracer needs; on Debian and Ubuntu run scripts/install-packages build, or give --without-cuda])])],
    [test "$with_cuda" = no], [GPUPROF_LEAVE_OUT([--cuda and NVIDIA's counters], [--without-cuda was given])],
    [GPUPROF_LEAVE_OUT([--cuda and NVIDIA's counters], [$cuda has no CUDA 12.6 or later; name one with --with-cuda=DIR])])

AC_CONFIG_FILES([config.mk])
AC_OUTPUT

AS_IF([test -n "$left_out"], [AC_MSG_WARN([this build leaves out$left_out])])
