/* region_names COUNT [ROUNDS]: marks that many regions, each with its own name, in each round. */
#include <gpuprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    unsigned long names = count > 1 ? strtoul(arguments[1], NULL, 10) : 0;
    unsigned long rounds = count > 2 ? strtoul(arguments[2], NULL, 10) : 1;
    for (unsigned long i = 0; i < names * rounds; i++) {
        char name[64];
        snprintf(name, sizeof name, "step %lu of %d", i % names, getpid());
        gpuprof_region_begin(name);
        gpuprof_region_end(name);
    }
    return EXIT_SUCCESS;
}
