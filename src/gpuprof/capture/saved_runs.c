#include "gpuprof/capture/saved_runs.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <regex.h>

#include "file/claim.h"
#include "file/place.h"
#include "gpuprof/capture/outputs.h"

/* What may follow NAME in the names of an earlier call. A single run takes care of NAME itself. */
#define NUMBERED_ENDING "^\\.[0-9]+(\\.pid[-0-9]+)?(\\.old)?$"
#define ANY_ENDING "^(\\.[0-9]+(\\.pid[-0-9]+)?)?(\\.old)?$"

static bool plan_run(const struct saved_runs *saved, uint64_t number, struct recording_file *file,
                     struct error *error)
{
    char numbered[PATH_MAX];
    if (!place_print(numbered, "%s.%" PRIu64 "%s", saved->pattern, number,
                     saved->first.output.beside_suffix))
        return fail_input(error, "the name for --save is too long");
    return recording_file_plan(file, saved->repeats ? numbered : saved->pattern, saved->options,
                               saved->command, error);
}

static bool check_apart(struct saved_runs *saved, const struct output_file *results,
                        struct error *error)
{
    if (!output_file_is_regular(results))
        return true;
    /* Of the numbered recordings, only the one that ends as the results' name does can be it. */
    const char *dot = strrchr(results->target, '.');
    uint64_t number = dot ? strtoull(dot + 1, NULL, 10) : 0;
    return plan_run(saved, MIN(MAX(number, 1), saved->repeats), &saved->later, error) &&
           (strcmp(saved->later.output.target, results->target) != 0 ||
            fail_input(error, "-o and --save both name %s; give each a file of its own",
                       results->name));
}

static bool note_earlier(struct saved_runs *saved, const char *path, struct error *error)
{
    struct output_file file = {0};
    if (stat(path, &file.found) != 0 || !S_ISREG(file.found.st_mode) || !file_is_recording(path))
        return true;
    place_print(file.name, "%s", path);
    place_print(file.target, "%s", path);
    if (!capture_prepare_output(&file, saved->options, saved->command, error))
        return false;
    struct earlier_run *run = array_append(&saved->earlier);
    if (run)
        *run = (struct earlier_run){strdup(path), file.found};
    return (run && run->path) || fail_no_memory(error);
}

static bool list_earlier(struct saved_runs *saved, const regex_t *endings, struct error *error)
{
    const char *first = saved->first.output.name;
    int folder_length = place_folder_length(first);
    const char *stem = first + folder_length;
    size_t stem_length = strlen(stem) - (saved->repeats ? strlen(".1") : 0);
    char path[PATH_MAX];
    place_print(path, "%.*s.", folder_length, first);
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    bool listed = true;
    /* Backwards, so that NAME.2 is hidden after NAME.2.old, and is the one that stays. */
    for (int i = count - 1; i >= 0; i--) {
        const char *entry = entries[i]->d_name;
        if (listed && strncmp(entry, stem, stem_length) == 0 &&
            regexec(endings, entry + stem_length, 0, NULL, 0) == 0 &&
            place_print(path, "%.*s%s", folder_length, first, entry))
            listed = note_earlier(saved, path, error);
        free(entries[i]);
    }
    free(entries);
    return listed;
}

static bool hide(const char *path, struct error *error)
{
    int folder_length = place_folder_length(path);
    const char *dot = strrchr(path, '.');
    char hidden[PATH_MAX];
    return (place_print(hidden, "%.*s.%s%s", folder_length, path, path + folder_length,
                        dot && strcmp(dot, ".old") == 0 ? "" : ".old") &&
            (rename(path, hidden) == 0 || errno == ENOENT)) ||
           fail_measure(error, "cannot move the earlier %s aside: %m; give --save another name",
                        path);
}

static bool hide_earlier(struct recording_file *first, struct error *error)
{
    struct saved_runs *saved = CONTAINER_OF(first, struct saved_runs, first);
    if (*first->output.beside_suffix)
        return true;
    ARRAY_FOREACH (run, &saved->earlier) {
        struct claim claim = claim_make(run->path, &run->found, first->output.job_start_ns);
        bool is_cleared = !claim.is_granted || hide(run->path, error);
        claim_release(claim);
        if (!is_cleared)
            return false;
    }
    char replaced[PATH_MAX];
    return !saved->repeats || !place_print(replaced, "%s.old", first->output.target) ||
           hide(replaced, error);
}

bool saved_runs_plan(struct saved_runs *saved, const struct output_file *results,
                     struct error *error)
{
    if (!saved->pattern)
        return true;
    if (!plan_run(saved, 1, &saved->first, error) || !check_apart(saved, results, error))
        return false;
    if (!output_file_is_regular(&saved->first.output))
        return true;
    saved->first.took_name = hide_earlier;
    regex_t endings;
    if (regcomp(&endings, saved->repeats ? ANY_ENDING : NUMBERED_ENDING, REG_EXTENDED | REG_NOSUB))
        return fail_no_memory(error);
    bool listed = list_earlier(saved, &endings, error);
    regfree(&endings);
    return listed;
}

bool saved_runs_next(struct saved_runs *saved, uint64_t number, struct recording_file **file,
                     struct error *error)
{
    *file = !saved->pattern ? NULL : number == 1 ? &saved->first : &saved->later;
    if (*file != &saved->later)
        return true;
    output_file_close(&saved->later.output);
    if (!plan_run(saved, number, &saved->later, error))
        return false;
    /* The file that it would have replaced is hidden by now, and may have been private. */
    saved->later.output.access_model = saved->first.output.target;
    return true;
}

void saved_runs_close(struct saved_runs *saved)
{
    output_file_close(&saved->first.output);
    output_file_close(&saved->later.output);
    ARRAY_FOREACH (run, &saved->earlier)
        free(run->path);
    array_free(&saved->earlier);
}
