#include "probe/opengl/hidden.h"

#include <dlfcn.h>
#include <link.h>

#include "base/array.h"
#include "probe/common/lookup.h"

struct listing {
    const char *own, *callers;
    bool is_past_own;
    ARRAY(char *) files; /* each allocated */
};

static const char *file_of(const void *address)
{
    Dl_info place;
    return address && dladdr(address, &place) ? place.dli_fname : "";
}

/* One that was preloaded before the tracer may be what passed the call on, and is left out. */
static int list_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    struct listing *listing = context;
    char **file = listing->is_past_own ? array_append(&listing->files) : NULL;
    listing->is_past_own |= strcmp(library->dlpi_name, listing->own) == 0;
    if (!file)
        return 0;
    if (strcmp(library->dlpi_name, listing->callers) == 0) {
        memmove(listing->files.items + 1, listing->files.items,
                (listing->files.count - 1) * sizeof *file);
        file = listing->files.items;
    }
    *file = strdup(library->dlpi_name);
    return 0;
}

/*
 * A plugin brings its own OpenGL under any name, as OSMesa or ANGLE. After a tail call the caller
 * is not known, so all other libraries are asked too.
 */
static void *find_in_libraries(const char *name, const void *caller)
{
    struct listing listing = {file_of((const void *)find_in_libraries), .callers = file_of(caller)};
    dl_iterate_phdr(list_library, &listing);
    void *found = array_append(&listing.files)
                      ? lookup_hidden(name, (const char *const *)listing.files.items)
                      : NULL;
    ARRAY_FOREACH (file, &listing.files)
        free(*file);
    array_free(&listing.files);
    return found;
}

static int count_unloads(struct dl_phdr_info *library, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = library->dlpi_subs;
    return 1;
}

void *hidden_find(const char *name, const void *caller, void *_Atomic *global,
                  struct hidden_memo *memo)
{
    if (*global)
        return *global;
    unsigned long long unloads = 0;
    dl_iterate_phdr(count_unloads, &unloads);
    if (memo->address && memo->caller == caller && memo->unloads == unloads)
        return memo->address;
    void *next = lookup_hidden(name, (const char *const[]){NULL});
    void *found = next ? next : find_in_libraries(name, caller);
    if (found)
        library_pin(found);
    if (next)
        *global = next;
    *memo = (struct hidden_memo){found, caller, unloads};
    return found;
}
