// Thrust's algorithms as a kernel calls them, each on its own thread. Thrust hides its own from
// NVRTC. Its iterators, tuples and function objects are the real ones.
#pragma once

#include <cubinet/std/scans.h>
#include <cubinet/std/sequence_algorithms.h>
#include <thrust/functional.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/pair.h>
#include <thrust/tuple.h>

THRUST_NAMESPACE_BEGIN

// From CCCL 3.1 on, the real headers above may bring `seq`.
#if THRUST_VERSION >= 300100
THRUST_NAMESPACE_END
#include <thrust/detail/seq.h>
THRUST_NAMESPACE_BEGIN
using __sequential = detail::seq_t;
#else
struct __sequential {};
__CUBINET_CONSTANT __sequential seq;
#endif
__CUBINET_CONSTANT __sequential device;

#define __CUBINET_AS(name, standard)                \
  template <class... Arguments>                     \
  auto name(__sequential, Arguments... arguments) { \
    return ::std::standard(arguments...);           \
  }
#define __CUBINET_SAME(name) __CUBINET_AS(name, name)
__CUBINET_SAME(adjacent_difference)
__CUBINET_SAME(all_of)
__CUBINET_SAME(any_of)
__CUBINET_SAME(binary_search)
__CUBINET_SAME(copy)
__CUBINET_SAME(copy_if)
__CUBINET_SAME(copy_n)
__CUBINET_SAME(count)
__CUBINET_SAME(count_if)
__CUBINET_SAME(equal)
__CUBINET_SAME(exclusive_scan)
__CUBINET_SAME(fill)
__CUBINET_SAME(fill_n)
__CUBINET_SAME(find)
__CUBINET_SAME(find_if)
__CUBINET_SAME(for_each_n)
__CUBINET_SAME(inclusive_scan)
__CUBINET_SAME(inner_product)
__CUBINET_SAME(is_sorted)
__CUBINET_SAME(lower_bound)
__CUBINET_SAME(max_element)
__CUBINET_SAME(min_element)
__CUBINET_SAME(none_of)
__CUBINET_SAME(remove)
__CUBINET_SAME(remove_if)
__CUBINET_SAME(replace)
__CUBINET_SAME(replace_if)
__CUBINET_SAME(reverse)
__CUBINET_SAME(stable_sort)
__CUBINET_SAME(transform)
__CUBINET_SAME(unique)
__CUBINET_SAME(upper_bound)
__CUBINET_AS(reduce, accumulate)
__CUBINET_AS(sort, stable_sort)
#undef __CUBINET_SAME
#undef __CUBINET_AS

template <class Input>
using __item_of = typename iterator_traits<Input>::value_type;

template <class Input>
auto reduce(__sequential, Input first, Input last) {
  return ::std::accumulate(first, last, __item_of<Input>());
}

template <class Input, class Transform, class Sum, class Add>
Sum transform_reduce(__sequential, Input first, Input last, Transform transform, Sum sum, Add add) {
  for (; first != last; ++first) sum = add(sum, transform(*first));
  return sum;
}

template <class Input, class Output>
Output exclusive_scan(__sequential, Input first, Input last, Output output) {
  return ::std::exclusive_scan(first, last, output, __item_of<Input>());
}

template <class Input, class Visit>
Input for_each(__sequential, Input first, Input last, Visit visit) {
  ::std::for_each(first, last, visit);
  return last;
}

template <class Output, class Make>
void tabulate(__sequential, Output first, Output last, Make make) {
  for (decltype(last - first) at = 0; at < last - first; ++at) first[at] = make(at);
}

template <class Output, class Item = __item_of<Output>>
void sequence(__sequential policy, Output first, Output last, Item start = 0, Item step = 1) {
  tabulate(policy, first, last, [=](auto at) { return start + step * Item(at); });
}

template <class Map, class Input, class Output>
Output gather(__sequential, Map first, Map last, Input input, Output output) {
  return ::std::transform(first, last, output, [=](auto at) { return input[at]; });
}

template <class Input, class Map, class Output>
void scatter(__sequential, Input first, Input last, Map map, Output output) {
  for (; first != last; ++first, ++map) output[*map] = *first;
}

/// By insertion, since one thread's lists are short, and that needs no memory.
template <class Keys, class Values, class Less = ::std::less<>>
void stable_sort_by_key(__sequential, Keys first, Keys last, Values values, Less is_less = {}) {
  for (decltype(last - first) next = 1; next < last - first; ++next) {
    const __item_of<Keys> key = first[next];
    const __item_of<Values> value = values[next];
    auto at = next;
    for (; at > 0 && is_less(key, first[at - 1]); --at) {
      first[at] = first[at - 1];
      values[at] = values[at - 1];
    }
    first[at] = key;
    values[at] = value;
  }
}

template <class... Arguments>
void sort_by_key(__sequential policy, Arguments... arguments) {
  stable_sort_by_key(policy, arguments...);
}

template <class Left, class Right>
void swap(Left& left, Right& right) {
  const Left kept = left;
  left = right;
  right = kept;
}

THRUST_NAMESPACE_END
