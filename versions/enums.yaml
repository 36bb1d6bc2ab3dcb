# Named numberings for `remap_enum`. A member's number is its position.
reduce_type: [sum, max, min, prod, avg, any, all]
allreduce_type: [sum, prod, max, min]
auto_parallel_reduce_type: [sum, avg, max, min, prod, any, all]
