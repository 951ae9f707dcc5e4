/* region_names COUNT: marks that many regions, each with a name of its own. */
#include <gpuprof.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    unsigned long names = count > 1 ? strtoul(arguments[1], NULL, 10) : 0;
    for (unsigned long i = 0; i < names; i++) {
        char name[64];
        snprintf(name, sizeof name, "step %lu of %d", i, getpid());
        gpuprof_region_begin(name);
        gpuprof_region_end(name);
    }
    return EXIT_SUCCESS;
}
