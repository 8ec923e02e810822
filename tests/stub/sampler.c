/* Samplers. */
#include "stub.h"

static cl_sampler create_sampler(cl_context context, const cl_sampler_properties *properties) {
    if (!use(context, CONTEXT)) return NULL;
    cl_sampler sampler = create(SAMPLER, sizeof(Object), context);
    ANSWER(sampler, CL_SAMPLER_CONTEXT, cl_context, context);
    ANSWER(sampler, CL_SAMPLER_NORMALIZED_COORDS, cl_bool, property(properties, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE));
    ANSWER(sampler, CL_SAMPLER_ADDRESSING_MODE, cl_uint,
           property(properties, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP));
    ANSWER(sampler, CL_SAMPLER_FILTER_MODE, cl_uint, property(properties, CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
    set_properties(sampler, CL_SAMPLER_PROPERTIES, properties);
    return sampler;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                           cl_int *status_out) {
    ENTER_CREATING(CORE(1, 0), context, normalized, addressing, filter);
    cl_sampler_properties properties[] = {
        CL_SAMPLER_NORMALIZED_COORDS,
        normalized,
        CL_SAMPLER_ADDRESSING_MODE,
        addressing,
        CL_SAMPLER_FILTER_MODE,
        filter,
        0,
    };
    return create_sampler(context, properties);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *properties,
                                         cl_int *status_out) {
    ENTER_CREATING(CORE(2, 0), context, properties);
    return create_sampler(context, properties);
}

RETAIN_AND_RELEASE(extern, Sampler, cl_sampler, SAMPLER, CORE(1, 0))

cl_int clGetSamplerInfo(cl_sampler sampler, QUERY_PARAMETERS) {
    ENTER(CORE(1, 0), sampler, QUERY);
    return STATUS(answer_counted(sampler, SAMPLER, CL_SAMPLER_REFERENCE_COUNT, QUERY));
}
