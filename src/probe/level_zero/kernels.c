#include "probe/level_zero/kernels.h"

#include "base/array.h"
#include "probe/common/handles.h"

struct kernel {
    struct handle_entry entry;
    span_name name;
    uint64_t group_size[DIMENSIONS];
};

static struct handle_table kernels;

void on_kernel_create(struct call *call)
{
    if (!call_forward(call))
        return;
    const ze_kernel_desc_t *description = call_pointer(call, MEANS_KERNEL_DESCRIPTION);
    books_lock();
    struct kernel *kernel = handles_find_or_add(&kernels, call_made(call), sizeof *kernel);
    if (kernel)
        *kernel = (struct kernel){kernel->entry, .name = channel_name(description->pKernelName)};
    books_unlock();
}

void on_kernel_destroy(struct call *call)
{
    books_lock();
    free(handles_take(&kernels, call->words[0].pointer));
    books_unlock();
    call_forward(call);
}

void on_set_group_size(struct call *call)
{
    if (!call_forward(call))
        return;
    books_lock();
    struct kernel *kernel = handles_find(&kernels, call->words[0].pointer);
    for (size_t i = 0; kernel && i < DIMENSIONS; i++)
        kernel->group_size[i] = call->words[1 + i].number;
    books_unlock();
}

void kernel_describe(ze_kernel_handle_t handle, struct command *command)
{
    const struct kernel *kernel = handles_find(&kernels, handle);
    command->name = kernel ? kernel->name : SPAN_NO_NAME;
    if (kernel)
        memcpy(command->group_size, kernel->group_size, sizeof command->group_size);
}

void kernel_forget_group_size(ze_kernel_handle_t handle)
{
    struct kernel *kernel = handles_find(&kernels, handle);
    if (kernel)
        memset(kernel->group_size, 0, sizeof kernel->group_size);
}
