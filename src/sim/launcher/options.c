#include "sim/launcher/options.h"

#include <getopt.h>
#include <strings.h>

#include "base/array.h"
#include "base/parse.h"
#include "base/suggest.h"

#define UNSET UINT64_MAX

static const struct {
    const char *name;
    uint64_t usual, minimum, maximum; /* of its number; no maximum if it takes none */
    const char *help;
} faults[FAULT_COUNT] = {
    [FAULT_LOST_REPORTS] = {"lost-reports", 10, 2, UINT32_MAX, "drop every Nth timer report"},
    [FAULT_OVERFLOW] = {"overflow", 10, 1, UINT32_MAX, "overflow the ring once, after N reports"},
    [FAULT_VANISH] = {"vanish", 20, 1, UINT32_MAX, "unplug the GPU after N reports"},
    [FAULT_SILENT] = {"silent", 100, 1, UINT32_MAX, "a stream sends nothing after N reports"},
    [FAULT_PARANOID] = {"paranoid", 1, 0, 0, "the driver's sysctl keeps OA from the caller"},
    [FAULT_RATE_LIMIT] = {"rate-limit", 100000, 1, UINT32_MAX, "i915 allows N reports a second"},
    [FAULT_PMU_DENIED] = {"pmu-denied", 2, 1, 4, "perf_event_paranoid is N"},
    [FAULT_UNPRIVILEGED] = {"unprivileged", 1, 0, 0, "paranoid, pmu-denied, and no RAPL"},
    [FAULT_NO_ACCESS] = {"no-access", 1, 0, 0, "the nodes cannot be opened"},
    [FAULT_BUSY] = {"busy", 1, 0, 0, "another profiler holds the OA units"},
    [FAULT_OLD_KERNEL] = {"old-kernel", 5, 1, 6, "i915 has perf revision N, and xe no OA"},
    [FAULT_EARLY_XE] = {"early-xe", 1, 0, 0, "xe tells of twice the EUs from Xe2 on"},
    [FAULT_GUEST] = {"guest", 1, 0, 0, "an integrated GPU has another PCI address"},
    [FAULT_NO_OA] = {"no-oa", 1, 0, 0, "the driver offers no OA on this GPU"},
    [FAULT_NO_MEDIA] = {"no-media", 1, 0, 0, "the driver does not offer the media unit"},
    [FAULT_NO_DRIVER] = {"no-driver", 1, 0, 0, "no driver is bound to the GPU"},
    [FAULT_NO_GPU] = {"no-gpu", 1, 0, 0, "the machine has no GPU"},
    [FAULT_UNKNOWN_ID] = {"unknown-id", 1, 0, 0, "the PCI id is in no table"},
    [FAULT_NO_PMU] = {"no-pmu", 1, 0, 0, "the driver has no PMU, as xe in Linux 6.12"},
    [FAULT_ASLEEP] = {"asleep", 1, 0, 0, "the last GPU is suspended until its node is opened"},
    [FAULT_LATE_CREDIT] = {"late-credit", 3000, 1, UINT32_MAX, "fdinfo credits work once in N ms"},
};

void sim_options_print_help(FILE *out)
{
    fputs("Usage: gpuprof-sim PLATFORM[,PLATFORM] [OPTION]... -- COMMAND [ARGUMENT]...\n"
          "Runs a command on a machine with simulated Intel GPUs.\n\n"
          "Platforms: skl, icl, tgl, dg2, mtl (i915); lnl, bmg, ptl (xe)\n\n"
          "  -w, --workload NAME     clients (default), idle, compute-bound, memory-bound,\n"
          "                          sampler-bound, low-occupancy or throttled\n"
          "      --busy PERCENT      how much of the time the GPU has work\n"
          "      --clients N         processes that hold the GPU and share the work; with\n"
          "                          'command', the program that gpuprof profiles does it all\n"
          "      --contexts N        contexts that take turns, if more than the clients\n"
          "      --client-name NAME  name of the first client process\n"
          "  -s, --seed N            seed of the workload and the counters (default 1)\n"
          "      --wrap DURATION     wrap timestamps and counters this long after their first use\n"
          "      --driver NAME       i915 or xe, for tgl, dg2 and mtl\n"
          "      --cards N[,N]       numbers of the card nodes (default 0,1)\n"
          "      --fault NAME[=N],...  inject faults\n"
          "      --truth FILE        write the true totals of the delivered reports, as JSON\n"
          "      --unplug            inside the simulator: take its GPUs away now\n"
          "      --unplug-last       the same for the last GPU alone\n"
          "      --plug              inside the simulator: bring its GPUs back\n"
          "  -h, --help              show this help\n"
          "  -V, --version           show the version\n\n"
          "Faults:\n",
          out);
    for (size_t i = 0; i < FAULT_COUNT; i++) {
        fprintf(out, "  %-14s%s", faults[i].name, faults[i].help);
        if (faults[i].maximum)
            fprintf(out, " (default %llu)", (unsigned long long)faults[i].usual);
        fputc('\n', out);
    }
}

static bool parse_fault(char *text, struct sim_options *options, struct error *error)
{
    const char *name = strsep(&text, "=");
    struct suggestions nearest = {.wrong = name};
    for (size_t i = 0; i < FAULT_COUNT; i++) {
        suggestions_offer(&nearest, faults[i].name);
        if (strcasecmp(name, faults[i].name) != 0)
            continue;
        options->faults[i] = faults[i].usual;
        if (text && !faults[i].maximum)
            return fail_input(error, "%s takes no number", name);
        return !text ||
               parse_count(text, faults[i].minimum, faults[i].maximum, &options->faults[i], error);
    }
    return fail_input(error, "gpuprof-sim --help lists no fault '%s'%s", name,
                      suggestions_text(&nearest));
}

static bool parse_platform(char *name, struct sim_options *options, struct error *error)
{
    if (options->gpu_count == MAX_GPUS)
        return fail_input(error, "a machine has at most %d GPUs", MAX_GPUS);
    for (uint32_t chip = 0; chip < CHIP_COUNT; chip++) {
        if (strcasecmp(name, chips[chip].name) == 0) {
            options->gpus[options->gpu_count++].chip = chip;
            return true;
        }
    }
    return fail_input(
        error, "there is no platform '%s'; name skl, icl, tgl, dg2, mtl, lnl, bmg or ptl", name);
}

static bool parse_list(const char *text,
                       bool (*parse)(char *, struct sim_options *, struct error *),
                       struct sim_options *options, struct error *error)
{
    /* A copy, so that ps still shows the whole argument. */
    char *copy = strdup(text);
    bool parsed = copy || fail_no_memory(error);
    for (char *rest = copy; parsed && rest;)
        parsed = parse(strsep(&rest, ","), options, error);
    free(copy);
    return parsed;
}

static bool parse_cards(const char *text, struct sim_options *options, struct error *error)
{
    char first[32];
    const char *comma = strchrnul(text, ',');
    snprintf(first, sizeof first, "%.*s", (int)(comma - text), text);
    uint64_t cards[MAX_GPUS];
    if (!parse_count(first, 0, 62, &cards[0], error))
        return false;
    cards[1] = cards[0] + 1;
    if (*comma && !parse_count(comma + 1, 0, 63, &cards[1], error))
        return false;
    for (size_t i = 0; i < MAX_GPUS; i++)
        options->gpus[i].card = (uint32_t)cards[i];
    return cards[0] != cards[1] || fail_input(error, "two GPUs cannot share a number");
}

static bool parse_driver(const char *name, struct sim_options *options, struct error *error)
{
    for (enum sim_driver driver = 0; driver < LENGTH(sim_driver_names); driver++) {
        if (strcasecmp(name, sim_driver_names[driver]) == 0) {
            options->driver = driver;
            options->driver_named = true;
            return true;
        }
    }
    return fail_input(error, "there is no driver '%s'; name i915 or xe", name);
}

enum {
    BUSY = 256,
    CLIENTS,
    CONTEXTS,
    CLIENT_NAME,
    WRAP,
    DRIVER,
    CARDS,
    FAULT,
    TRUTH,
    UNPLUG,
    UNPLUG_LAST,
    PLUG
};

static const struct option long_options[] = {
    {"workload", required_argument, NULL, 'w'},
    {"busy", required_argument, NULL, BUSY},
    {"clients", required_argument, NULL, CLIENTS},
    {"contexts", required_argument, NULL, CONTEXTS},
    {"client-name", required_argument, NULL, CLIENT_NAME},
    {"seed", required_argument, NULL, 's'},
    {"wrap", required_argument, NULL, WRAP},
    {"driver", required_argument, NULL, DRIVER},
    {"cards", required_argument, NULL, CARDS},
    {"fault", required_argument, NULL, FAULT},
    {"truth", required_argument, NULL, TRUTH},
    {"unplug", no_argument, NULL, UNPLUG},
    {"unplug-last", no_argument, NULL, UNPLUG_LAST},
    {"plug", no_argument, NULL, PLUG},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool parse_option(int key, const char *text, struct sim_options *options,
                         struct error *error)
{
    switch (key) {
    case 'w':
        options->schedule.recipe = recipe_find(text);
        return options->schedule.recipe ||
               fail_input(error, "there is no workload '%s'; gpuprof-sim --help lists them", text);
    case BUSY:
        return parse_count(text, 0, 100, &options->schedule.busy_percent, error);
    case CLIENTS:
        options->work_is_the_commands = strcasecmp(text, "command") == 0;
        return parse_count(options->work_is_the_commands ? "0" : text, 0, MAX_CONTEXTS,
                           &options->clients, error);
    case CONTEXTS:
        return parse_count(text, 1, MAX_CONTEXTS, &options->schedule.contexts, error);
    case 's':
        return parse_count(text, 0, UINT64_MAX, &options->seed, error);
    case WRAP:
        return parse_duration(text, &options->wrap_after_ns, error) &&
               (options->wrap_after_ns > 0 || fail_input(error, "give a time above 0"));
    case DRIVER:
        return parse_driver(text, options, error);
    case CARDS:
        return parse_cards(text, options, error);
    case FAULT:
        return parse_list(text, parse_fault, options, error);
    case CLIENT_NAME:
        options->client_name = text;
        return true;
    case TRUTH:
        options->truth_path = text;
        return true;
    case UNPLUG_LAST:
    case PLUG:
        options->action = key == PLUG ? SIM_PLUG : SIM_UNPLUG_LAST;
        return true;
    default:
        options->action = key == 'h' ? SIM_HELP : key == 'V' ? SIM_VERSION : SIM_UNPLUG;
        return true;
    }
}

static const char *option_name(int key)
{
    const struct option *option = long_options;
    while (option->val != key)
        option++;
    return option->name;
}

static void apply_defaults(struct sim_options *options)
{
    struct schedule *schedule = &options->schedule;
    if (schedule->busy_percent == UNSET)
        schedule->busy_percent = schedule->recipe->busy_percent;
    if (options->clients == UNSET)
        options->clients = schedule->recipe->clients;
    if (!schedule->contexts)
        schedule->contexts = options->clients ? options->clients : schedule->recipe->clients;
    schedule->contexts = MAX(MAX(schedule->contexts, options->clients), 1);

    if (options->faults[FAULT_UNPRIVILEGED]) {
        options->faults[FAULT_PARANOID] = 1;
        if (!options->faults[FAULT_PMU_DENIED])
            options->faults[FAULT_PMU_DENIED] = faults[FAULT_PMU_DENIED].usual;
    }
}

static bool choose_drivers(struct sim_options *options, struct error *error)
{
    for (size_t i = 0; i < options->gpu_count; i++) {
        const struct chip *chip = &chips[options->gpus[i].chip];
        enum sim_driver usual = chip->version >= XE2 ? SIM_XE : SIM_I915;
        bool has_choice = chip->version >= GEN12 && chip->version < XE2;
        enum sim_driver driver = options->driver_named ? options->driver : usual;
        if (driver != usual && !has_choice)
            return fail_input(error, "%s does not drive %s; leave out --driver",
                              sim_driver_names[driver], chip->name);
        options->gpus[i].driver = driver;
    }
    return true;
}

/* Stops at "--", or at the first word after the platforms. */
static bool parse_arguments(int argc, char **argv, struct sim_options *options, struct error *error)
{
    for (int key; (key = getopt_long(argc, argv, "-:w:s:hV", long_options, NULL)) != -1;) {
        if (key == 1 && options->gpu_count) {
            optind--;
            break;
        }
        if (key == ':')
            return fail_input(error, "%s needs a value; see gpuprof-sim --help", argv[optind - 1]);
        if (key == '?' && optopt > 0 && optopt < BUSY && !strchr("hV", optopt))
            return fail_input(error, "unknown option -%c; see gpuprof-sim --help", optopt);
        if (key == '?')
            return fail_input(error, "unknown option %s; see gpuprof-sim --help", argv[optind - 1]);
        if (key == 1 && !parse_list(optarg, parse_platform, options, error))
            return false;
        if (key != 1 && !parse_option(key, optarg, options, error))
            return fail_within(error, "--%s", option_name(key));
    }
    options->command = argv + optind;
    return true;
}

bool sim_options_parse(int argc, char **argv, struct sim_options *options, struct error *error)
{
    *options = (struct sim_options){
        .gpus[1].card = 1,
        .schedule = {.recipe = recipe_find("clients"), .busy_percent = UNSET},
        .seed = 1,
        .clients = UNSET,
    };
    if (!parse_arguments(argc, argv, options, error))
        return false;
    if (options->action != SIM_RUN)
        return true;
    if (!options->gpu_count || !options->command[0])
        return fail_input(error, "name a platform and a command, as in: "
                                 "gpuprof-sim tgl -- gpuprof top");
    apply_defaults(options);
    return choose_drivers(options, error);
}
