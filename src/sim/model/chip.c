#include "sim/model/chip.h"

// clang-format off
const struct chip chips[CHIP_COUNT] = {
    /* name  PCI id  version rev media  cores   padded  engines          CS Hz     OA Hz     MHz              GB/s W   GiB */
    {"skl", 0x1916, GEN9,   7, false,  3,  8, 7, 3,  4, {1, 1, 1, 1, 0}, 12000000, 12000000, 300, 1050,    0,  30,  12,  0},
    {"icl", 0x8a52, GEN11,  7, false,  8,  8, 7, 1,  8, {1, 1, 2, 1, 0}, 19200000, 19200000, 300, 1100,    0,  50,  15,  0},
    {"tgl", 0x9a49, GEN12,  1, false,  6, 16, 7, 1,  6, {1, 1, 2, 1, 0}, 19200000, 19200000, 100, 1300,    0,  60,  18,  0},
    {"dg2", 0x56a0, XE_HPG, 8, false, 32, 16, 8, 1, 32, {1, 1, 2, 2, 4}, 19200000, 38400000, 300, 2400,    0, 500, 190, 16},
    {"mtl", 0x7d55, XE_LPG, 8, true,   8, 16, 8, 1, 32, {1, 1, 2, 1, 1}, 19200000, 38400000, 800, 2250, 1300,  90,  25,  0},
    {"lnl", 0x64a0, XE2,    4, true,   8,  8, 8, 0,  0, {1, 1, 1, 1, 1}, 19200000, 19200000, 400, 1950, 1200, 120,  20,  0},
    {"bmg", 0xe20b, XE2,    0, true,  20,  8, 8, 0,  0, {1, 1, 2, 2, 2}, 19200000, 19200000, 400, 2850, 1500, 450, 170, 12},
    {"ptl", 0xb080, XE3,    4, true,  12,  8, 10, 0, 0, {1, 1, 2, 1, 1}, 19200000, 19200000, 400, 2500, 1200, 150,  25,  0},
};
// clang-format on

const char *const sim_driver_names[2] = {[SIM_I915] = "i915", [SIM_XE] = "xe"};

const char *const sim_engine_names[SIM_ENGINE_COUNT] = {"rcs", "bcs", "vcs", "vecs", "ccs"};
