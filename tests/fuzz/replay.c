/* Runs a fuzz target once on each file, with no libFuzzer, so that its findings stay tests. */
#include "fuzz.h"

enum { INPUT_SIZE_MAX = 1 << 20 };

int main(int argc, char **argv)
{
    static uint8_t input[INPUT_SIZE_MAX];
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        PROMISE(file);
        size_t size = fread(input, 1, sizeof input, file);
        fclose(file);
        LLVMFuzzerTestOneInput(input, size);
    }
    printf("%d inputs\n", argc - 1);
    return EXIT_SUCCESS;
}
