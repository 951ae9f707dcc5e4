/*
 * ITT loads the library that INTEL_LIBITTNOTIFY64 names and, if that has __itt_api_version, looks
 * up by name the functions of the groups in INTEL_ITTNOTIFY_GROUPS.
 */
#include <dlfcn.h>

#include "probe/channel/hash.h"
#include "probe/markers/markers.h"

/* The program reads these two, and may have made some itself before the library was loaded. */
struct domain {
    int is_enabled;
    const char *name;
};

struct string_handle {
    const char *text;
};

struct task_id {
    unsigned long long parts[3];
};

#define ITT(result, name, ...)                                                                     \
    EXPORTED result __itt_##name(__VA_ARGS__);                                                     \
    result __itt_##name(__VA_ARGS__)

ITT(const char *, api_version, void)
{
    return "gpuprof " GPUPROF_VERSION;
}

ITT(struct domain *, domain_create, const char *name)
{
    static struct domain disabled;
    struct kept_text *kept = text_keep(name, TEXT_OF_DOMAIN);
    if (!kept)
        return &disabled;
    /* The program may since have turned it off. */
    struct domain *domain = (struct domain *)kept->room;
    if (!domain->name)
        *domain = (struct domain){true, kept->text};
    return domain;
}

ITT(struct string_handle *, string_handle_create, const char *name)
{
    struct kept_text *kept = text_keep(name, TEXT_OF_NAME);
    if (kept)
        *kept->room = (uintptr_t)kept->text;
    return kept ? (struct string_handle *)kept->room : NULL;
}

/* An end is that of the thread's latest task, whichever domain it names. */
static const uintptr_t all_tasks = 1;

ITT(void, task_begin, const struct domain *domain, struct task_id id, struct task_id parent,
    const struct string_handle *name)
{
    (void)domain, (void)id, (void)parent;
    marker_push(name ? name->text : NULL, all_tasks);
}

ITT(void, task_begin_fn, const struct domain *domain, struct task_id id, struct task_id parent,
    void *function)
{
    (void)domain, (void)id, (void)parent;
    Dl_info place;
    marker_push(dladdr(function, &place) ? place.dli_sname : NULL, all_tasks);
}

ITT(void, task_end, const struct domain *domain)
{
    (void)domain;
    marker_pop(all_tasks);
}

/* Each domain has ids of its own. By its name, since one may have been made twice. */
static uint64_t key_of(const struct domain *domain, struct task_id id)
{
    const char *name = domain && domain->name ? domain->name : "";
    return hash_bytes(&id, sizeof id) ^ hash_bytes(name, strlen(name));
}

ITT(void, task_begin_overlapped, const struct domain *domain, struct task_id id,
    struct task_id parent, const struct string_handle *name)
{
    (void)parent;
    range_start(name ? name->text : NULL, key_of(domain, id));
}

ITT(void, task_end_overlapped, const struct domain *domain, struct task_id id)
{
    range_end(key_of(domain, id));
}
