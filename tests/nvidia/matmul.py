"""A PyTorch workload: N products of 16384 x 16384 bfloat16 matrices, then N softmaxes of 4 GiB."""

import sys

import torch

count = int(sys.argv[1])
square = torch.randn(16384, 16384, device="cuda", dtype=torch.bfloat16)
rows = square.view(-1, 8192).repeat(8, 1)
for _ in range(count):
    square @ square
for _ in range(count):
    rows.softmax(dim=1)
torch.cuda.synchronize()
