#define FILE_NUMBER 2
#include "linked.h"

__global__ void second_sum(int* out) { *out = scale * 1000 + ++total; }

#ifdef LINKED
__device__ Shape* shape;
__device__ int only_for_the_host = 9;
__global__ void call_across(int* out) { *out = triple(2) * 100 + steps[own % 2](4); }
__global__ void count_corners(int* out) { *out = shape->corners(); }
__global__ void second_ticket(int* out) {
  *out = next_ticket() * 100 + shared_by_instances<int> ++;
}
__global__ void use_the_gpus_library(int* out) {
  extern __shared__ int lent[];
  if (blockDim.x > 1) printf("%d %d\n", lent[0], *out);
  *out = int(100 * sinf(1e6f * scale));
}
#endif

void look_from_second() {
  SHOW(get(scale));
  SHOW(get(own));
  SHOW(run(second_sum));
  SHOW(run(tell_number));
  SHOW(run(tell_tag<Tag>));
#ifdef LINKED
  SHOW(run(second_ticket));
  SHOW(run(call_across));
  SHOW(run(use_the_gpus_library));
  Shape** address;
  CALL(cudaGetSymbolAddress((void**)&address, shape));
  LAUNCH(make_shape<<<1, 1>>>(address));
  SHOW(run(count_corners));
  SHOW(get(only_for_the_host));
  SHOW(get(shared_by_instances<int>));
#endif
}

void change_from_second() {
  CALL(put(scale, 6));
  CALL(put(total, 70));
  CALL(put(own, 7));
  CALL(put(hidden, 8));
}

void observe(const char* name) {
  OFFER(look_from_first);
  OFFER(look_from_second);
  OFFER(change_from_second);
  fflush(stdout);
}
