/*
 * A function so marked is compiled for wide vectors too, and the loader picks what the CPU has. It
 * must be static: clang 14 gives it no symbol that another file could call.
 */
#pragma once

#ifdef __x86_64__
#define FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_CPU
#endif
