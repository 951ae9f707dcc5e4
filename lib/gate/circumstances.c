#include "gate/circumstances.h"

#include "base/text.h"
#include "gate/lineup.h"

static void add(char list[REASON_SIZE], const char *text)
{
    if (text)
        text_append(list, REASON_SIZE, "%s%s", *list ? "; " : "", text);
}

static void find_doubts(char doubt[REASON_SIZE], const struct evidence *run)
{
    char reason[REASON_SIZE];
    add(doubt, evidence_emptiness(run));
    add(doubt, evidence_loss(run));
    add(doubt, evidence_incompleteness(run));
    add(doubt, evidence_partiality(run));
    add(doubt, evidence_shares_gpu(run, reason) ? reason : NULL);
}

/* What one side does not tell may well have stayed the same. */
static void add_if_changed(char list[REASON_SIZE], const char *what, const char *old,
                           const char *new)
{
    if (!*old || !*new || strcmp(old, new) == 0)
        return;
    add(list, what);
    text_append(list, REASON_SIZE, " %s after %s", new, old);
}

static void find_novelties(char novelty[REASON_SIZE], const struct evidence *run,
                           const struct evidence *previous)
{
    const struct result *old = &previous->run.result, *new = &run->run.result;
    char reason[REASON_SIZE];
    add_if_changed(novelty, "Linux", old->provenance.kernel, new->provenance.kernel);
    add_if_changed(novelty, "driver", old->gpu.driver, new->gpu.driver);
    add_if_changed(novelty, "driver", old->gpu.driver_version, new->gpu.driver_version);
    add_if_changed(novelty, "set", old->set, new->set);
    add(novelty, evidence_gpus_differ(previous, run, reason) ? reason : NULL);
    add(novelty, evidence_mixes_simulation(previous, run, reason) ? reason : NULL);
    add(novelty, evidence_mixes_probes(previous, run, reason) ? reason : NULL);
    add(novelty, evidence_mixes_replays(previous, run, reason) ? reason : NULL);
    add(novelty, previous->definitions != run->definitions
                     ? "a gpuprof that defines some metrics otherwise"
                     : NULL);
}

void circumstances_find(struct circumstances *found, const struct evidence *run,
                        const struct evidence *previous)
{
    find_doubts(found->doubt, run);
    if (previous && !evidence_emptiness(run))
        find_novelties(found->novelty, run, previous);
    /* Either may have been cut within a character. */
    TEXT_SET(found->doubt, found->doubt);
    TEXT_SET(found->novelty, found->novelty);
}
