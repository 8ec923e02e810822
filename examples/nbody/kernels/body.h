#pragma once

// Added to each squared distance, so that a close encounter gives a finite force.
#define SOFTENING 0.01f

// A point mass. The constant of gravitation is 1.
typedef struct {
    float mass;
    float3 position;
    float3 velocity;
} Body;

float inverse_distance(float3 offset) {
    return rsqrt(dot(offset, offset) + SOFTENING);
}
