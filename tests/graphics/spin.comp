#version 450
// Keeps the GPU busy for a time that grows with the rounds and the groups.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Constants { uint rounds; };

void main()
{
    uint word = gl_GlobalInvocationID.x;
    for (uint i = 0; i < rounds; i++)
        word = (word ^ (word >> 7)) * 1664525u + 1013904223u;
    if (gl_WorkGroupID.x == 0 || word == 0)
        words[gl_LocalInvocationID.x] += word;
}
