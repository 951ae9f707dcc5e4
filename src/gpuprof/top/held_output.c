#include "gpuprof/top/held_output.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/temporary.h"

bool held_output_open(struct held_output *held, struct error *error)
{
    if (!(held->file = temporary_file()))
        return fail_measure(error, "cannot keep the command's output in %s: %m; set TMPDIR",
                            temporary_folder());
    int kept = fileno(held->file);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    /* Errors that the user has sent elsewhere go there. */
    *held = (struct held_output){held->file,
                                 {nothing, kept, isatty(STDERR_FILENO) ? kept : STDERR_FILENO}};
    return nothing >= 0 || fail_measure(error, "cannot open /dev/null: %m");
}

void held_output_release(struct held_output *held)
{
    if (!held->file)
        return;
    char bytes[BUFSIZ];
    ssize_t size;
    for (off_t at = 0; (size = pread(held->streams[STDOUT_FILENO], bytes, sizeof bytes, at)) > 0;
         at += size)
        fwrite(bytes, 1, (size_t)size, stdout);
    fflush(stdout);
    close(held->streams[STDIN_FILENO]);
    fclose(held->file);
}
