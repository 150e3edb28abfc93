// Thrust's common algorithms. Here each takes its policy, and pointers in place of `device_ptr`s.
#pragma once

#include <cubinet/thrust/containers.h>

// A step, or a function of an index, that has its own copy of all that it uses.
#define __CUBINET_AT [=](int64_t at) mutable
#define __CUBINET_ALGORITHM(...) template <class Where, class Input, ##__VA_ARGS__>

namespace __cubinet::steps {

template <class Iterator>
using Item = std::__value_of<Iterator>;

__CUBINET_ALGORITHM(class Visit) Input for_each(Where where, Input first, Input last, Visit visit) {
  return where.each(last - first, __CUBINET_AT { visit(first[at]); }), last;
}
__CUBINET_ALGORITHM(class Visit)
Input for_each_n(Where where, Input first, int64_t count, Visit visit) {
  return steps::for_each(where, first, first + count, visit);
}
__CUBINET_ALGORITHM(class Make) void tabulate(Where where, Input first, Input last, Make make) {
  where.each(last - first, __CUBINET_AT { first[at] = make(at); });
}
__CUBINET_ALGORITHM(class Output, class Change)
Output transform(Where where, Input first, Input last, Output output, Change change) {
  return where.each(
             last - first, __CUBINET_AT { output[at] = change(first[at]); }),
         output + (last - first);
}
__CUBINET_ALGORITHM(class Other, class Output, class Combine)
Output transform(Where where, Input first, Input last, Other other, Output output,
                 Combine combine) {
  return where.each(
             last - first, __CUBINET_AT { output[at] = combine(first[at], other[at]); }),
         output + (last - first);
}
__CUBINET_ALGORITHM(class Value) void fill(Where where, Input first, Input last, Value value) {
  where.each(last - first, __CUBINET_AT { first[at] = value; });
}
__CUBINET_ALGORITHM(class Value)
Input fill_n(Where where, Input first, int64_t count, Value value) {
  return steps::fill(where, first, first + count, value), first + count;
}
__CUBINET_ALGORITHM(class Value = Item<Input>)
void sequence(Where where, Input first, Input last, Value start = 0, Value step = 1) {
  where.each(last - first, __CUBINET_AT { first[at] = start + step * Value(at); });
}
__CUBINET_ALGORITHM(class Output) Output copy(Where where, Input first, Input last, Output output) {
  return where.each(
             last - first, __CUBINET_AT { output[at] = Item<Input>(first[at]); }),
         output + (last - first);
}
__CUBINET_ALGORITHM(class Test, class Value)
void replace_if(Where where, Input first, Input last, Test test, Value next) {
  where.each(
      last - first, __CUBINET_AT {
        if (test(first[at])) first[at] = next;
      });
}
__CUBINET_ALGORITHM(class Value)
void replace(Where where, Input first, Input last, Value old, Value next) {
  steps::replace_if(where, first, last, [=](const Item<Input>& each) { return each == old; }, next);
}
__CUBINET_ALGORITHM(class Source, class Output)
Output gather(Where where, Input first, Input last, Source source, Output output) {
  return where.each(
             last - first, __CUBINET_AT { output[at] = source[first[at]]; }),
         output + (last - first);
}
__CUBINET_ALGORITHM(class Places, class Output)
void scatter(Where where, Input first, Input last, Places places, Output output) {
  where.each(last - first, __CUBINET_AT { output[places[at]] = first[at]; });
}
__CUBINET_ALGORITHM() void reverse(Where where, Input first, Input last) {
  where.each((last - first) / 2, __CUBINET_AT {
    const Item<Input> held = first[at];
    first[at] = Item<Input>(last[-1 - at]), last[-1 - at] = held;
  });
}
__CUBINET_ALGORITHM() auto copy_of(Where where, Input first, int64_t count) {
  return gathered<Item<Input>>(where, count, __CUBINET_AT { return first[at]; });
}
__CUBINET_ALGORITHM(class Output, class Subtract = std::minus<>)
Output adjacent_difference(Where where, Input first, Input last, Output output,
                           Subtract subtract = {}) {
  const auto old = copy_of(where, first, last - first);
  where.each(last - first, [=, items = old.items](int64_t at) mutable {
    at > 0 ? output[at] = subtract(items[at], items[at - 1]) : output[0] = items[0];
  });
  return output + (last - first);
}

__CUBINET_ALGORITHM(class Change, class Value, class Combine)
Value transform_reduce(Where where, Input first, Input last, Change change, Value start,
                       Combine combine) {
  return folded(where, last - first, __CUBINET_AT { return change(first[at]); }, start, combine);
}
__CUBINET_ALGORITHM(class Value = Item<Input>, class Combine = std::plus<>)
Value reduce(Where where, Input first, Input last, Value start = {}, Combine combine = {}) {
  return folded(
      where, last - first, __CUBINET_AT { return Item<Input>(first[at]); }, start, combine);
}
__CUBINET_ALGORITHM(class Other, class Value, class Add = std::plus<>,
                    class Multiply = std::multiplies<>)
Value inner_product(Where where, Input first, Input last, Other other, Value start, Add add = {},
                    Multiply multiply = {}) {
  return folded(
      where, last - first, __CUBINET_AT { return multiply(first[at], other[at]); }, start, add);
}
__CUBINET_ALGORITHM(class Test)
ptrdiff_t count_if(Where where, Input first, Input last, Test test) {
  return folded(
      where, last - first, __CUBINET_AT { return bool(test(first[at])); }, ptrdiff_t(0),
      std::plus<>());
}
__CUBINET_ALGORITHM(class Value)
ptrdiff_t count(Where where, Input first, Input last, Value value) {
  return steps::count_if(where, first, last,
                         [=](const Item<Input>& each) { return each == value; });
}
template <class Where, class Test>
int64_t first_index(Where where, int64_t count, Test test) {
  return folded(
      where, count, __CUBINET_AT { return test(at) ? at : count; }, count,
      [](int64_t left, int64_t right) { return std::min(left, right); });
}
__CUBINET_ALGORITHM(class Test) Input find_if(Where where, Input first, Input last, Test test) {
  return first + first_index(where, last - first, __CUBINET_AT { return bool(test(first[at])); });
}
__CUBINET_ALGORITHM(class Value) Input find(Where where, Input first, Input last, Value value) {
  return steps::find_if(where, first, last, [=](const Item<Input>& each) { return each == value; });
}
__CUBINET_ALGORITHM(class Test) bool any_of(Where where, Input first, Input last, Test test) {
  return steps::count_if(where, first, last, test) > 0;
}
__CUBINET_ALGORITHM(class Test) bool none_of(Where where, Input first, Input last, Test test) {
  return steps::count_if(where, first, last, test) == 0;
}
__CUBINET_ALGORITHM(class Test) bool all_of(Where where, Input first, Input last, Test test) {
  return steps::count_if(where, first, last, test) == last - first;
}
__CUBINET_ALGORITHM(class Other, class Same = std::equal_to<>)
bool equal(Where where, Input first, Input last, Other other, Same same = {}) {
  return first_index(
             where, last - first, __CUBINET_AT { return !same(first[at], other[at]); }) ==
         last - first;
}
__CUBINET_ALGORITHM(class Less = std::less<Item<Input>>)
bool is_sorted(Where where, Input first, Input last, Less before = {}) {
  return first_index(
             where, last - first,
             __CUBINET_AT { return at > 0 && before(first[at], first[at - 1]); }) == last - first;
}
__CUBINET_ALGORITHM(class Less = std::less<Item<Input>>)
Input min_element(Where where, Input first, Input last, Less before = {}) {
  return first + folded(
                     where, last - first, __CUBINET_AT { return at; }, int64_t(0),
                     [=](int64_t left, int64_t right) mutable {
                       if (right < left) std::swap(left, right);
                       return before(first[right], first[left]) ? right : left;
                     });
}
__CUBINET_ALGORITHM(class Less = std::less<Item<Input>>)
Input max_element(Where where, Input first, Input last, Less before = {}) {
  return steps::min_element(where, first, last,
                            [=](const Item<Input>& left, const Item<Input>& right) mutable {
                              return before(right, left);
                            });
}

// `is_before` may name `each` and `wanted`.
#define __CUBINET_BOUND(name, is_before)                                                    \
  __CUBINET_ALGORITHM(class Values, class Output, class Less = std::less<>)                 \
  Output name(Where where, Input first, Input last, Values values, Values values_last,      \
              Output output, Less before = {}) {                                            \
    where.each(                                                                             \
        values_last - values, __CUBINET_AT {                                                \
          const Item<Values> wanted = values[at];                                           \
          output[at] = bisected(0, last - first, [&](int64_t place) {                       \
            const Item<Input> each = first[place];                                          \
            return is_before;                                                               \
          });                                                                               \
        });                                                                                 \
    return output + (values_last - values);                                                 \
  }                                                                                         \
  __CUBINET_ALGORITHM(class Value, class Less = std::less<>)                                \
  Input name(Where where, Input first, Input last, Value wanted, Less before = {}) {        \
    auto search = [=](int64_t) mutable {                                                    \
      return bisected(0, last - first, [&](int64_t place) {                                 \
        const Item<Input> each = first[place];                                              \
        return is_before;                                                                   \
      });                                                                                   \
    };                                                                                      \
    const auto on_host_side = [&] { return gathered<int64_t>(where, 1, search).fetch(0); }; \
    return first + (is_host_code ? on_host_side() : search(0));                             \
  }
__CUBINET_BOUND(lower_bound, before(each, wanted))
__CUBINET_BOUND(upper_bound, !before(wanted, each))

}  // namespace __cubinet::steps

#include <cubinet/thrust/rearranging.h>

namespace __cubinet::steps {

template <class Type>
constexpr bool is_policy = false;
template <bool on_gpu>
constexpr bool is_policy<Policy<on_gpu>> = true;

/// An iterator that an algorithm returns is one of those that it was given, moved on.
template <class Result, class... Given>
auto dressed(Result result) {
  if constexpr (std::is_pointer_v<Result> &&
                (std::is_same_v<Given, ::thrust::device_ptr<std::remove_pointer_t<Result>>> || ...))
    return ::thrust::device_pointer_cast(result);
  else
    return result;
}
template <class Result, class... Given, class First, class Second>
auto dressed_pair(const ::thrust::pair<First, Second>& both) {
  return ::thrust::make_pair(dressed<First, Given...>(both.first),
                             dressed<Second, Given...>(both.second));
}

template <class Pair>
using FirstOf = typename Pair::first_type;

template <class Run, class First, class... Given>
auto run(Run algorithm, First first, Given... given) {
  if constexpr (!is_policy<First>) {
    return run(algorithm, Policy<(is_on_gpu<First> || ... || is_on_gpu<Given>)>(), first, given...);
  } else if constexpr (std::is_void_v<decltype(algorithm(first, plain(given)...))>) {
    algorithm(first, plain(given)...), first.finish();
  } else {
    const auto result = algorithm(first, plain(given)...);
    using Result = std::remove_const_t<decltype(result)>;
    if constexpr (std::__is_valid<FirstOf, Result>)
      return first.finish(), dressed_pair<Result, Given...>(result);
    else
      return first.finish(), dressed<Result, Given...>(result);
  }
}

}  // namespace __cubinet::steps

THRUST_NAMESPACE_BEGIN

constexpr __cubinet::steps::Policy<true> device;
constexpr __cubinet::steps::Policy<false> host, seq;
namespace cuda {
constexpr __cubinet::steps::Policy<true> par, par_nosync{nullptr, false};
}

#define __CUBINET_THRUST(name)                                                                 \
  template <class... Given>                                                                    \
  auto name(Given... given) {                                                                  \
    return __cubinet::steps::run([](auto... each) { return __cubinet::steps::name(each...); }, \
                                 given...);                                                    \
  }
__CUBINET_THRUST(for_each)
__CUBINET_THRUST(for_each_n)
__CUBINET_THRUST(transform)
__CUBINET_THRUST(fill)
__CUBINET_THRUST(fill_n)
__CUBINET_THRUST(sequence)
__CUBINET_THRUST(tabulate)
__CUBINET_THRUST(copy_if)
__CUBINET_THRUST(remove_if)
__CUBINET_THRUST(remove)
__CUBINET_THRUST(remove_copy_if)
__CUBINET_THRUST(replace)
__CUBINET_THRUST(replace_if)
__CUBINET_THRUST(gather)
__CUBINET_THRUST(scatter)
__CUBINET_THRUST(reverse)
__CUBINET_THRUST(reduce)
__CUBINET_THRUST(transform_reduce)
__CUBINET_THRUST(inner_product)
__CUBINET_THRUST(count)
__CUBINET_THRUST(count_if)
__CUBINET_THRUST(min_element)
__CUBINET_THRUST(max_element)
__CUBINET_THRUST(find)
__CUBINET_THRUST(find_if)
__CUBINET_THRUST(any_of)
__CUBINET_THRUST(all_of)
__CUBINET_THRUST(none_of)
__CUBINET_THRUST(equal)
__CUBINET_THRUST(is_sorted)
__CUBINET_THRUST(inclusive_scan)
__CUBINET_THRUST(exclusive_scan)
__CUBINET_THRUST(inclusive_scan_by_key)
__CUBINET_THRUST(exclusive_scan_by_key)
__CUBINET_THRUST(adjacent_difference)
__CUBINET_THRUST(sort)
__CUBINET_THRUST(stable_sort)
__CUBINET_THRUST(sort_by_key)
__CUBINET_THRUST(stable_sort_by_key)
__CUBINET_THRUST(unique)
__CUBINET_THRUST(unique_copy)
__CUBINET_THRUST(unique_by_key)
__CUBINET_THRUST(reduce_by_key)
__CUBINET_THRUST(lower_bound)
__CUBINET_THRUST(upper_bound)

template <class Input, class Output>
Output copy(Input first, Input last, Output output) {
  return __cubinet::steps::copied(first, last, output);
}
template <bool on_gpu, class... Given>
auto copy(__cubinet::steps::Policy<on_gpu> policy, Given... given) {
  return __cubinet::steps::run([](auto... each) { return __cubinet::steps::copy(each...); }, policy,
                               given...);
}
template <class Input, class Output>
Output copy_n(Input first, int64_t count, Output output) {
  return thrust::copy(first, first + count, output);
}
template <bool on_gpu, class Input, class Output>
Output copy_n(__cubinet::steps::Policy<on_gpu> policy, Input first, int64_t count, Output output) {
  return thrust::copy(policy, first, first + count, output);
}

THRUST_NAMESPACE_END
