#include "source/nvidia/counter_list.h"

#include "base/text.h"

_Static_assert(SAMPLER_NAMES_MAX >= 2 * NAMED_COUNTERS_MAX, "every total may be a product");

enum { NAMES_TEXT_SIZE = 320 };

struct lister {
    struct counter_list *list;
    const struct sampler_module *module;
    const struct pm_sampler *handle;
    struct named_counters words; /* `list->wanted`, before its products were cut in two */
    char sampled[sizeof(struct named_counters)];
    char lacking[NAMES_TEXT_SIZE], crowded[NAMES_TEXT_SIZE];
};

static uint8_t place_in(struct name_list *list, const char *name)
{
    uint8_t index = 0;
    while (index < list->count && strcmp(list->names[index], name) != 0)
        index++;
    if (index == list->count)
        list->names[list->count++] = name;
    return index;
}

/* "TPC.TriageCompute.sm__x.sum" without its group, which differs from chip to chip. */
static const char *bare_name(const char *name)
{
    const char *unit_end = strstr(name, "__");
    const char *dot = unit_end ? memrchr(name, '.', (size_t)(unit_end - name)) : NULL;
    return dot ? dot + 1 : name;
}

static void add_total(struct lister *lister, size_t index, bool bare)
{
    struct counter_list *list = lister->list;
    char *first = list->wanted.names[index];
    const char *star = strchr(lister->words.names[index], '*');
    struct planned_total total = {.is_product = star != NULL};
    if (star) {
        char *cut = first + (star - lister->words.names[index]);
        *cut = '\0';
        total.second = place_in(&list->list, bare ? bare_name(cut + 1) : cut + 1);
    }
    total.first = place_in(&list->list, bare ? bare_name(first) : first);
    list->totals[list->total_count++] = total;
}

static void note(char *names, size_t size, const char *name)
{
    text_append(names, size, "%s%s", *names ? " " : "", name);
}

/* Keeps the total if all still fits one pass. Returns the passes; 0 when the chip lacks it. */
static size_t try_total(struct lister *lister, size_t index, bool bare)
{
    struct counter_list *list = lister->list;
    size_t names_before = list->list.count;
    add_total(lister, index, bare);
    size_t passes = lister->module->count_passes(lister->handle, &list->list);
    if (passes != 1) {
        list->list.count = names_before;
        list->total_count--;
    }
    return passes;
}

/* Asking takes some milliseconds, so each counter is tried by itself only when all will not do. */
static void choose(struct lister *lister)
{
    struct counter_list *list = lister->list;
    for (size_t i = 0; i < lister->words.count; i++)
        add_total(lister, i, false);
    bool all_fit = lister->module->count_passes(lister->handle, &list->list) == 1;
    if (!all_fit)
        list->list.count = list->total_count = 0;
    for (size_t i = 0; i < lister->words.count; i++) {
        const char *word = lister->words.names[i];
        size_t passes = all_fit ? 1 : try_total(lister, i, false);
        if (!passes && bare_name(word) != word)
            passes = try_total(lister, i, true);
        if (passes == 1)
            note(lister->sampled, sizeof lister->sampled, word);
        else
            note(passes ? lister->crowded : lister->lacking, NAMES_TEXT_SIZE, word);
    }
}

static bool judge(const struct lister *lister, const struct metric_set *set,
                  struct warnings *warnings, struct error *error)
{
    if (*lister->crowded && !named_set_is_built_in(set))
        return fail_input(error,
                          "%s needs more than one pass on this GPU, and sampling has only one; "
                          "move these to another set: %s",
                          set->name, lister->crowded);
    if (!lister->list->total_count)
        return fail_input(error,
                          "this GPU can sample none of the counters of %s; check their spelling, "
                          "and that each ends in .sum or the like: %s",
                          set->name, lister->lacking);
    if (*lister->lacking)
        warnings_add(warnings, WARN_COUNTERS_LACKING,
                     "this GPU cannot sample these, so what is made of them is unknown: %s",
                     lister->lacking);
    if (*lister->crowded)
        warnings_add(warnings, WARN_COUNTERS_CROWDED,
                     "these would need a second pass on this GPU, so what is made of them is "
                     "unknown: %s",
                     lister->crowded);
    return true;
}

/* Anything else, summed over the samples, would look like a count and be none. */
static bool check_adds_up(const char *name, struct error *error)
{
    static const char *const endings[] = {".sum", ".avg", "_elapsed", "_active"};
    const char *end = strchr(name, '\0');
    bool is_rate = strstr(name, ".per_") || strstr(name, ".pct");
    for (size_t i = 0; !is_rate && i < LENGTH(endings); i++)
        if (strlen(name) >= strlen(endings[i]) && strcmp(end - strlen(endings[i]), endings[i]) == 0)
            return true;
    return fail_input(error,
                      "%s cannot be added up over samples; name a counter that ends in .sum, and "
                      "divide in the equation",
                      name);
}

bool counter_list_make(struct counter_list *list, struct metric_set *set,
                       const struct sampler_module *module, const struct pm_sampler *handle,
                       struct warnings *warnings, struct error *error)
{
    struct lister lister = {.list = list, .module = module, .handle = handle};
    if (!named_counters_find(set, &lister.words, error))
        return false;
    if (!lister.words.count)
        return fail_input(error, "%s names no counter, such as sm__cycles_active.sum", set->name);
    for (size_t i = 0; i < lister.words.count; i++)
        if (!check_adds_up(lister.words.names[i], error))
            return fail_within(error, "%s", set->origin);
    *list = (struct counter_list){.wanted = lister.words};
    choose(&lister);
    if (!judge(&lister, set, warnings, error))
        return false;
    set->sampled = metric_set_keep(set, lister.sampled);
    return set->sampled ? set_write_definition(set, error) : fail_no_memory(error);
}
