"""Trains a model with random weights: `models.py resnet|encoder|mobile STEPS`. A profiler that waits to
be started, as Nsight Compute can, gets the last step alone."""

import sys

import torch
from torch import nn


def convolution(inputs, outputs, size, stride=1):
    return [nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm2d(outputs)]


class Bottleneck(nn.Module):
    def __init__(self, inputs, width, stride):
        super().__init__()
        self.branch = nn.Sequential(*convolution(inputs, width, 1), nn.ReLU(), *convolution(width, width, 3, stride),
                                    nn.ReLU(), *convolution(width, 4 * width, 1))
        self.shortcut = nn.Sequential(*convolution(inputs, 4 * width, 1, stride))

    def forward(self, image):
        return (self.branch(image) + self.shortcut(image)).relu()


def resnet():
    stages = [Bottleneck(64, 64, 1), Bottleneck(256, 128, 2), Bottleneck(512, 256, 2), Bottleneck(1024, 512, 2)]
    model = nn.Sequential(*convolution(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1), *stages,
                          nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(2048, 1000))
    layout = {"dtype": torch.bfloat16, "memory_format": torch.channels_last}
    return model.to(**layout), torch.randn(128, 3, 224, 224).to(**layout)


def encoder():
    torch.backends.cuda.matmul.allow_tf32 = True
    layers = nn.TransformerEncoder(nn.TransformerEncoderLayer(768, 12, 3072, batch_first=True), 2)
    return nn.Sequential(layers, nn.Linear(768, 1000), nn.Flatten(0, 1)), torch.randn(32, 256, 768)


def mobile():
    """Its kernels are so short that the GPU waits for the CPU."""
    layers, inputs = convolution(3, 32, 3, 2), 32
    for outputs in (64, 96, 160, 256):
        layers += [nn.Conv2d(inputs, inputs, 3, 2, 1, groups=inputs), nn.GroupNorm(8, inputs), nn.SiLU(),
                   *convolution(inputs, outputs, 1), nn.Hardswish()]
        inputs = outputs
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(inputs, 1000))
    return model.half(), torch.randn(16, 3, 224, 224).half()


torch.manual_seed(0)
with torch.device("cuda"):
    model, batch = {"resnet": resnet, "encoder": encoder, "mobile": mobile}[sys.argv[1]]()
    labels = torch.randint(0, 1000, model(batch).shape[:1])
optimizer = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9)
for steps_left in reversed(range(int(sys.argv[2]))):
    if not steps_left:
        torch.cuda.synchronize()
        torch.cuda.profiler.start()
    nn.functional.cross_entropy(model(batch), labels).backward()
    optimizer.step()
    optimizer.zero_grad()
torch.cuda.synchronize()
