#version 450

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const float GRAVITY = 9.81;

struct Particle {
    vec3 position;
    vec3 velocity;
};

layout(set = 0, binding = 0) buffer Particles { Particle particles[]; };
layout(push_constant) uniform Step { float seconds; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= particles.length()) {
        return;
    }
    Particle particle = particles[index];
    particle.velocity.y -= GRAVITY * seconds;
    particle.position += particle.velocity * seconds;
    particles[index] = particle;
}
