#include "gpuprof/capture/outputs.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "source/monitor/proc_stat.h"

/* What mpirun, mpiexec and srun give to each process that they start. */
static const char *const rank_variables[] = {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK",
                                             "SLURM_PROCID"};

static bool has_variable(pid_t pid, const char *name)
{
    FILE *environment = fopen(path_of("/proc/%d/environ", pid).text, "re");
    char *setting = NULL;
    size_t size = 0, length = strlen(name);
    bool has = false;
    while (environment && !has && getdelim(&setting, &size, '\0', environment) > 0)
        has = strncmp(setting, name, length) == 0 && setting[length] == '=';
    free(setting);
    if (environment)
        fclose(environment);
    return has;
}

static bool is_launcher(pid_t parent)
{
    for (size_t i = 0; i < LENGTH(rank_variables); i++)
        if (getenv(rank_variables[i]) && !has_variable(parent, rank_variables[i]))
            return true;
    return false;
}

/*
 * A short rank may have ended before another starts, and then only its file's age tells it from the
 * work of an earlier job. 0 unless our parent is a launcher.
 */
static int64_t job_start_ns(void)
{
    struct proc_stat parent;
    if (!is_launcher(getppid()) || !proc_stat_read(&parent, "/proc", (uint32_t)getppid()))
        return 0;
    /* The tick's end, since it takes a launcher longer than that to start a rank. */
    uint64_t since_boot_ns =
        scale_u64(parent.start_ticks + 1, NS_PER_S, (uint64_t)sysconf(_SC_CLK_TCK));
    return clock_read_ns(CLOCK_REALTIME) - clock_read_ns(CLOCK_BOOTTIME) + (int64_t)since_boot_ns;
}

/* The file of --config=FILE is an input as much as that of --config FILE. */
static bool spares_argument(struct output_file *file, const char *word, struct error *error)
{
    const char *equals = strchr(word, '=');
    return output_file_spares(file, word, error) &&
           output_file_spares(file, equals ? equals + 1 : NULL, error);
}

bool capture_prepare_output(struct output_file *file, const struct capture_options *options,
                            char *const *command, struct error *error)
{
    file->keeps_root = options->keep_root;
    file->job_start_ns = job_start_ns();
    for (char *const *word = command; word && *word; word++)
        if (!spares_argument(file, *word, error))
            return false;
    return output_file_spares(file, command && *command ? "-" : NULL, error) &&
           output_file_spares(file, options->sources.definitions.set, error);
}
