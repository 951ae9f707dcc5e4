/* Under `--clients command`, the program that gpuprof profiles takes over a GPU's work. */
#pragma once

#include <stdbool.h>

bool is_profiled_command(void);
