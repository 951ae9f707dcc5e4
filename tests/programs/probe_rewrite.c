/* probe-rewrite KERNEL CLOCK: prints the source on standard input as the tracer would build it. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "probe/timestamps/rewrite.h"

int main(int argc, char **argv)
{
    char *source = NULL;
    size_t room = 0;
    if (argc != 3 || getdelim(&source, &room, '\0', stdin) < 0)
        errx(2, "usage: probe-rewrite KERNEL X86|INTEL|NVIDIA < SOURCE");
    struct rewritten rewritten = rewrite_kernel(source, argv[1], argv[2]);
    if (rewritten.refusal)
        errx(1, "%s", rewritten.refusal);
    fputs(rewritten.source, stdout);
    free(rewritten.source);
    free(source);
    return 0;
}
