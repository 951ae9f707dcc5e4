#include "nvidia/cuda/kernel_names.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "nvidia/cuda/demangle.h"
#include "nvidia/cuda/signature.h"

struct known_symbol {
    const char *symbol;
    span_name name;
    char text[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *known_symbols;

static int compare_symbols(const void *left, const void *right)
{
    return strcmp(((const struct known_symbol *)left)->symbol,
                  ((const struct known_symbol *)right)->symbol);
}

static span_name demangled(const char *symbol)
{
    char *signature = demangle(symbol);
    span_name name = channel_name(signature ? signature_name(signature) : symbol);
    free(signature);
    return name;
}

static void remember(const char *symbol, span_name name)
{
    size_t size = strlen(symbol) + 1;
    struct known_symbol *known = malloc(sizeof *known + size);
    if (!known)
        return;
    known->symbol = memcpy(known->text, symbol, size);
    known->name = name;
    if (!tsearch(known, &known_symbols, compare_symbols))
        free(known);
}

span_name kernel_name(const char *symbol)
{
    const struct known_symbol wanted = {.symbol = symbol ? symbol : "(unnamed kernel)"};
    pthread_mutex_lock(&lock);
    struct known_symbol **known = tfind(&wanted, &known_symbols, compare_symbols);
    span_name name = known ? (*known)->name : demangled(wanted.symbol);
    if (!known && name != SPAN_NO_NAME)
        remember(wanted.symbol, name);
    pthread_mutex_unlock(&lock);
    return name;
}
