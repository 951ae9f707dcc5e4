#include "gate/gpu_choice.h"

#include "base/parse.h"
#include "base/text.h"
#include "platform/address.h"

/* A GPU without kernels is left out of rows of kernels, and is not the one that was meant. */
static bool is_plain(const struct gpu_offer *offer)
{
    unsigned int kinds = groupings[offer->by].span_kinds;
    return offer->gpus.count == 1 && (!*offer->left_out || (kinds & SPAN_KINDS_OF_WORK));
}

static bool find(const struct gpu_offer *offer, const char *wanted, size_t *chosen)
{
    for (*chosen = 0; *chosen < offer->gpus.count; ++*chosen)
        if (gpu_is_at(&offer->gpus.items[*chosen], wanted))
            return true;
    /* Past a GPU that is left out, the numbers are no longer those of the recording. */
    uint64_t number;
    struct error ignored;
    if (*offer->left_out || !parse_count(wanted, 0, offer->gpus.count - 1, &number, &ignored))
        return false;
    *chosen = (size_t)number;
    return true;
}

bool gpu_offer_choose(const struct gpu_offer *offer, const char *wanted, size_t *chosen,
                      struct error *error)
{
    bool names_one = wanted && strcasecmp(wanted, "all") != 0;
    *chosen = 0;
    if (names_one ? find(offer, wanted, chosen) : is_plain(offer))
        return true;
    char choices[sizeof error->message / 2] = "";
    ARRAY_FOREACH (gpu, &offer->gpus)
        if (*gpu->address)
            text_append(choices, sizeof choices, "%s-d %s (%s)", *choices ? " or " : "; give ",
                        gpu->address, gpu->name);
    const char *joint = *offer->left_out ? "; " : "";
    if (names_one)
        return fail_input(error, "it has no GPU '%s'%s%s%s", wanted,
                          *choices ? choices : "; leave out -d", joint, offer->left_out);
    return fail_input(error, "it is of several GPUs, which are compared one at a time%s%s%s",
                      choices, joint, offer->left_out);
}
