/* A function so marked is compiled for wide vectors too, and the loader picks what the CPU has. */
#pragma once

#ifdef __x86_64__
#define FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))
#else
#define FOR_EACH_CPU
#endif
