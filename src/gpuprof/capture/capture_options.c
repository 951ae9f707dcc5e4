#include "gpuprof/capture/capture_options.h"

#include "base/parse.h"

#define FIELD(name) offsetof(struct capture_options, name)

bool option_memory_size(const char *text, void *field, struct error *error)
{
    return parse_size(text, field, error) &&
           (*(uint64_t *)field >= 64 << 10 ||
            fail_input(error, "'%s' is too small; give 64K or more, such as 64M", text));
}

const struct option_spec queue_option_specs[] = {
    {"buffer", 0, "SIZE", "hold up to SIZE in memory while the output is stalled (default: 64M)",
     option_memory_size, FIELD(buffer_size)},
    {0},
};

/* An empty one is most likely a variable that was not set. */
static bool option_label(const char *text, void *field, struct error *error)
{
    if (!*text || strlen(text) > LABEL_BYTES_MAX)
        return fail_input(error, "a label has 1 to %d bytes, but this has %zu", LABEL_BYTES_MAX,
                          strlen(text));
    return option_text(text, field, error);
}

const struct option_spec run_option_specs[] = {
    {"duration", 't', "DURATION", "stop after DURATION, and end the command if it still runs",
     option_duration, FIELD(duration_ns)},
    {0},
};

const struct option_spec command_option_specs[] = {
    {"label", 0, "TEXT", "store TEXT, such as a commit, by which diff names this run", option_label,
     FIELD(sources.label)},
    {"keep-root", 0, NULL, "under sudo, run the command as root and leave the files root's",
     option_flag, FIELD(keep_root)},
    {"keep-arguments", 0, NULL,
     "store all of the command's arguments, secrets too, and not only those that name files",
     option_flag, FIELD(keep_arguments)},
    {0},
};
