#include "source/nvidia/refusal.h"

#include <stdio.h>

static const char *const explanations[] = {
    [REFUSAL_OTHER] = "NVIDIA's libraries failed; check with nvidia-smi that the driver works and "
                      "is as new as the CUDA that gpuprof was built with",
    [REFUSAL_DENIED] = "the driver keeps them for administrators; use sudo (with --cuda-counters, "
                       "also --keep-root; docker: --cap-add "
                       "SYS_ADMIN), or load the module nvidia with "
                       "NVreg_RestrictProfilingToAdminUsers=0",
    [REFUSAL_HELD] = "another profiler holds them; stop it (gpuprof, Nsight, or DCGM with "
                     "'dcgmi profile --pause')",
    [REFUSAL_TOO_OLD] = "this GPU is too old: counters need Turing (compute capability 7.5) or "
                        "later; --no-oa measures without them",
    [REFUSAL_UNSUPPORTED] =
        "the driver offers none in this set-up, as under MIG, vGPU, WSL, gVisor "
        "or confidential computing; --no-oa measures without them",
    [REFUSAL_HIDDEN] = "CUDA does not see this GPU; choose another with --device, or add it to "
                       "CUDA_VISIBLE_DEVICES",
};

struct refusal_text refusal_explain(const struct refusal *refusal)
{
    struct refusal_text explained;
    snprintf(explained.text, sizeof explained.text, "%s (%s)", explanations[refusal->cause],
             refusal->detail);
    return explained;
}
