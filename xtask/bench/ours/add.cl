kernel void add(uint amount, global uint *sum) { *sum += amount; }
