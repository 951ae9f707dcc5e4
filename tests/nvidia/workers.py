"""Each worker runs 101 kernels and waits for them. multiprocessing ends the first with _exit, and
the second, which is a pool's, with SIGTERM as soon as it has its result."""

import multiprocessing

import torch


def work():
    numbers = torch.ones(1024, device="cuda")
    for _ in range(100):
        numbers.add_(1)
    torch.cuda.synchronize()


forking = multiprocessing.get_context("fork")
worker = forking.Process(target=work)
worker.start()
worker.join()
with forking.Pool(1) as pool:
    pool.apply(work)
