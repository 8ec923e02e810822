#include "body.h"

typedef struct {
    float kinetic;
    float potential; // Half of that of each pair which the body is in.
} Energy;

// Finds each body's share of the energy.
kernel void measure(global const Body *bodies, global Energy *energies) {
    size_t own = get_global_id(0);
    Body body = bodies[own];
    float potential = 0;
    for (size_t i = 0; i < get_global_size(0); i++) {
        if (i != own) potential -= bodies[i].mass * inverse_distance(bodies[i].position - body.position);
    }
    energies[own].kinetic = body.mass * dot(body.velocity, body.velocity) / 2;
    energies[own].potential = body.mass * potential / 2;
}
