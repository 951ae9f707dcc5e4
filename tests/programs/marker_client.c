/* Uses NVTX and ITT as a program would that knows nothing of gpuprof. The test builds it. */
#include <ittnotify.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void *end_range(void *id)
{
    nvtxRangeEnd(*(nvtxRangeId_t *)id);
    nvtxRangePushA("left open by a thread");
    return NULL;
}

static void use_nvtx(void)
{
    int outer = nvtxRangePushA("outer"), inner = nvtxRangePushW(L"gr\u00fcn");
    printf("levels %d %d %d\n", outer, inner, nvtxRangePop());
    for (int i = 0; i < 70000; i++) {
        char name[96];
        snprintf(name, sizeof name, "aten::add, seq = %d, op_id = %d, sizes = [[2, 3], []]", i, i);
        nvtxRangePushA(name);
        nvtxRangePop();
    }
    nvtxDomainHandle_t domain = nvtxDomainCreateA("library");
    nvtxEventAttributes_t attributes = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                        .messageType = NVTX_MESSAGE_TYPE_REGISTERED};
    attributes.message.registered = nvtxDomainRegisterStringA(domain, "registered");
    nvtxDomainRangePushEx(domain, &attributes);
    nvtxRangePop();
    usleep(1000);
    nvtxDomainRangePop(domain);

    nvtxRangeId_t first = nvtxRangeStartA("across threads"),
                  second = nvtxRangeStartA("overlapping");
    pthread_t thread;
    pthread_create(&thread, NULL, end_range, &first);
    pthread_join(thread, NULL);
    nvtxRangeEnd(second);
}

static void use_itt(void)
{
    __itt_domain *domain = __itt_domain_create("mine");
    __itt_string_handle *task = __itt_string_handle_create("task");
    __itt_task_begin(domain, __itt_null, __itt_null, task);
    __itt_task_begin(domain, __itt_null, __itt_null, __itt_string_handle_create("Step 12"));
    __itt_task_end(domain);
    __itt_task_end(domain);
    __itt_id id = __itt_id_make(task, 1);
    __itt_task_begin_overlapped(domain, id, __itt_null, __itt_string_handle_create("layer 3"));
    __itt_domain *other = __itt_domain_create("theirs");
    __itt_task_begin_overlapped(other, id, __itt_null, __itt_string_handle_create("same id"));
    __itt_task_end_overlapped(other, id);
    usleep(1000);
    __itt_task_end_overlapped(domain, id);
}

int main(void)
{
    use_nvtx();
    use_itt();
    nvtxRangePushA("left open");
    nvtxRangeStartA("never ended");
    fflush(stdout);
    if (fork() > 0)
        wait(NULL);
    return 0;
}
