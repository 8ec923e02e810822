#include "body.h"

// Moves each body at its velocity.
kernel void drift(global Body *bodies, float dt) {
    global Body *body = &bodies[get_global_id(0)];
    body->position += dt * body->velocity;
}

// Changes the velocity of each body by the pull of all others.
__attribute__((reqd_work_group_size(TILE, 1, 1)))
kernel void kick(global Body *bodies,
                 local float4 *tile, // One position and mass for each work-item of a group.
                 float dt) {
    global Body *body = &bodies[get_global_id(0)];
    float3 pull = 0;
    for (size_t start = 0; start < get_global_size(0); start += TILE) {
        global const Body *other = &bodies[start + get_local_id(0)];
        tile[get_local_id(0)] = (float4)(other->position, other->mass);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE; i++) {
            float3 offset = tile[i].xyz - body->position;
            float inverse = inverse_distance(offset);
            pull += tile[i].w * inverse * inverse * inverse * offset;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    body->velocity += dt * pull;
}
