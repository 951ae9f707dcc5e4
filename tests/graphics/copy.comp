#version 450
// Copies the first `count` vectors of the buffer to the next `count`.
layout(local_size_x = 256) in;
layout(binding = 0) buffer Vectors { uvec4 vectors[]; };
layout(push_constant) uniform Constants { uint count; };

void main()
{
    vectors[count + gl_GlobalInvocationID.x] = vectors[gl_GlobalInvocationID.x];
}
