#define FILE_NUMBER 1
#include "linked.h"

__constant__ int scale = 5;
__device__ int total = 40;

__global__ void first_sum(int* out) { *out = scale * 1000 + ++total; }

#ifdef LINKED
__device__ int triple(int value) { return 3 * value + own; }
static __device__ int negate(int value) { return -value; }
__device__ Step steps[2] = {triple, negate};

struct Square : Shape {
  __device__ int corners() const override { return 4; }
};
__global__ void make_shape(Shape** out) { *out = new Square; }
__global__ void first_ticket(int* out) { *out = next_ticket() * 100 + shared_by_instances<int> ++; }
#endif

void look_from_first() {
  SHOW(get(scale));
  SHOW(get(own));
  SHOW(run(first_sum));
  SHOW(run(tell_number));
  SHOW(run(tell_tag<Tag>));
#ifdef LINKED
  SHOW(run(first_ticket));
#endif
}
