#include "probe/timestamps/programs.h"

#include "base/array.h"
#include "probe/common/handles.h"

struct kept_twin {
    struct kept_twin *next;
    const struct subject *subject;
    struct twin twin;
};

/* In `programs` from its build until the program lets go of it. */
struct program {
    struct handle_entry entry;
    cl_uint references;
    struct build_request request;
    struct kept_twin *twins;
};

static struct handle_table programs;

static void free_program(struct program *program)
{
    if (!program)
        return;
    for (struct kept_twin *kept = program->twins, *next; kept; kept = next) {
        next = kept->next;
        if (kept->twin.program)
            driver.clReleaseProgram(kept->twin.program);
        free(kept);
    }
    free(program->request.options);
    free(program->request.devices);
    free(program);
}

static bool copy_request(struct build_request *request, cl_program handle, cl_uint count,
                         const cl_device_id *devices, const char *options)
{
    if (!devices)
        driver.clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL);
    size_t size = count * sizeof(cl_device_id);
    *request =
        (struct build_request){strdup(options ? options : ""), count ? malloc(size) : NULL, count};
    if (!request->options || !request->devices)
        return false;
    if (devices)
        memcpy(request->devices, devices, size);
    return devices || driver.clGetProgramInfo(handle, CL_PROGRAM_DEVICES, size, request->devices,
                                              NULL) == CL_SUCCESS;
}

/* Puts `program`, which may be NULL, in the handle's place. Returns what was there. */
static struct program *replace(cl_program handle, struct program *program)
{
    books_lock();
    struct program *former = handles_find(&programs, handle);
    if (former)
        handles_remove(&programs, &former->entry);
    if (former && program)
        program->references = former->references;
    bool is_placed = !program || handles_add(&programs, &program->entry);
    books_unlock();
    if (!is_placed)
        free_program(program);
    return former;
}

/* The books come first, since the callback may make kernels before the call returns. */
cl_int program_build(cl_program handle, cl_uint device_count, const cl_device_id *devices,
                     const char *options, program_callback notify, void *user_data)
{
    struct program *program = subjects_exist() ? calloc(1, sizeof *program) : NULL;
    if (!program)
        return driver.clBuildProgram(handle, device_count, devices, options, notify, user_data);
    program->entry.handle = handle;
    if (driver.clGetProgramInfo(handle, CL_PROGRAM_REFERENCE_COUNT, sizeof program->references,
                                &program->references, NULL) != CL_SUCCESS ||
        !copy_request(&program->request, handle, device_count, devices, options)) {
        free_program(program);
        program = NULL;
    }
    struct program *former = replace(handle, program);
    cl_int status =
        driver.clBuildProgram(handle, device_count, devices, options, notify, user_data);
    /* After a refusal the earlier build still stands, and a twin must have its options. */
    free_program(status == CL_SUCCESS ? former : replace(handle, former));
    return status;
}

cl_int program_retain(cl_program handle)
{
    books_lock();
    struct program *program = handles_find(&programs, handle);
    if (program)
        program->references++;
    books_unlock();
    return driver.clRetainProgram(handle);
}

cl_int program_release(cl_program handle)
{
    books_lock();
    struct program *program = handles_find(&programs, handle);
    bool is_last = program && --program->references == 0;
    if (is_last)
        handles_remove(&programs, &program->entry);
    books_unlock();
    if (is_last)
        free_program(program);
    return driver.clReleaseProgram(handle);
}

/* Two threads may build one twin at once. Both are kept. */
static struct kept_twin *add_twin(struct program *program, const struct subject *subject)
{
    struct kept_twin *kept = malloc(sizeof *kept);
    if (!kept)
        return NULL;
    kept->subject = subject;
    twin_build(&kept->twin, (cl_program)program->entry.handle, &program->request, subject->name);
    books_lock();
    kept->next = program->twins;
    program->twins = kept;
    books_unlock();
    return kept;
}

void programs_get_twin(struct twin *twin, cl_program handle, const struct subject *subject)
{
    books_lock();
    struct program *program = handles_find(&programs, handle);
    struct kept_twin *kept = program ? program->twins : NULL;
    while (kept && kept->subject != subject)
        kept = kept->next;
    books_unlock();
    if (program && !kept)
        kept = add_twin(program, subject);
    *twin = kept ? kept->twin : (struct twin){0};
    if (!kept)
        twin_refuse(twin, program ? "memory ran out"
                                  : "its program did not come from clBuildProgram, but was linked "
                                    "from parts or is built into the device");
    if (twin->program)
        driver.clRetainProgram(twin->program);
}
