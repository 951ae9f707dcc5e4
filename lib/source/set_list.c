#include "source/set_list.h"

#include <stdio.h>
#include <unistd.h>

/* The first row that fits. Together they have what the rules of metrics/advice.tsv ask about. */
static const struct {
    uint32_t vendor_id, generation;
    const char *sets;
} verdict_sets[] = {
    {PCI_VENDOR_NVIDIA, 0, "Basic,Pipes"},
    {PCI_VENDOR_INTEL, GENERATION_XE2, "ComputeBasic,RenderPipeProfile"},
    {PCI_VENDOR_INTEL, 0, "RenderBasic,ComputeBasic"},
};

static const char *advised_for(const struct gpu *gpu)
{
    uint32_t generation = gpu->platform ? gpu->platform->generation : 0;
    for (size_t i = 0; i < LENGTH(verdict_sets); i++)
        if (verdict_sets[i].vendor_id == gpu->vendor_id && generation >= verdict_sets[i].generation)
            return verdict_sets[i].sets;
    return NULL;
}

static bool add_name(struct set_list *list, const char *name, struct error *error)
{
    if (!*name)
        return fail_input(error,
                          "a set's name is empty; give names such as RenderBasic,ComputeBasic");
    if (strcasecmp(name, VERDICT_SETS_WORD) == 0)
        return fail_input(error, "'%s' stands for several sets, so give it alone", name);
    for (size_t i = 0; i < list->count; i++)
        if (strcasecmp(list->names[i], name) == 0)
            return fail_input(error, "the set %s is named twice", name);
    if (list->count == STREAMS_MAX)
        return fail_input(error, "at most %d sets can take turns", STREAMS_MAX);
    list->names[list->count++] = name;
    return true;
}

bool set_list_parse(struct set_list *list, const char *wanted, const struct gpu *gpu,
                    struct error *error)
{
    list->count = 0;
    list->is_advised = wanted && strcasecmp(wanted, VERDICT_SETS_WORD) == 0;
    if (!(wanted = list->is_advised ? advised_for(gpu) : wanted))
        return true;
    if (strlen(wanted) >= sizeof list->text)
        return fail_input(error, "the list of sets is too long");
    snprintf(list->text, sizeof list->text, "%s", wanted);
    /* A file's name may have a comma. */
    if (!strchr(wanted, ',') || access(wanted, F_OK) == 0)
        return (list->names[list->count++] = list->text);
    bool added = true;
    for (char *rest = list->text; added && rest;)
        added = add_name(list, strsep(&rest, ","), error) && (!rest || (rest += strspn(rest, " ")));
    return added;
}

bool set_list_may_be_several(const char *wanted)
{
    return wanted && (strchr(wanted, ',') || strcasecmp(wanted, VERDICT_SETS_WORD) == 0);
}
