// The scans, sorts and selections. A part of algorithms.h.
#pragma once

namespace __cubinet::steps {

__CUBINET_ALGORITHM(class Output, class Combine = std::plus<>)
Output inclusive_scan(Where where, Input first, Input last, Output output, Combine combine = {}) {
  const auto totals =
      scanned<Item<Input>>(where, last - first, __CUBINET_AT { return first[at]; }, combine);
  return steps::copy(where, totals.items, totals.items + (last - first), output);
}
__CUBINET_ALGORITHM(class Output, class Value = Item<Input>, class Combine = std::plus<>)
Output exclusive_scan(Where where, Input first, Input last, Output output, Value start = {},
                      Combine combine = {}) {
  const auto totals = scanned<Value>(
      where, last - first, __CUBINET_AT { return at > 0 ? Value(first[at - 1]) : start; }, combine);
  return steps::copy(where, totals.items, totals.items + (last - first), output);
}

template <class Value>
struct Running {
  Value total;
  bool starts;
};
/// Running totals that start again with each new key. `read` is told whether one starts.
template <class Value, class Where, class Keys, class Same, class Read, class Combine>
auto scanned_by_key(Where where, Keys keys, int64_t count, Same same, Read read, Combine combine) {
  return scanned<Running<Value>>(
      where, count,
      __CUBINET_AT {
        const bool starts = at == 0 || !same(keys[at - 1], keys[at]);
        return Running<Value>{Value(read(at, starts)), starts};
      },
      [=](const Running<Value>& left, const Running<Value>& right) mutable {
        return right.starts ? right
                            : Running<Value>{Value(combine(left.total, right.total)), left.starts};
      });
}
__CUBINET_ALGORITHM(class Values, class Output, class Same = std::equal_to<Item<Input>>,
                    class Combine = std::plus<>)
Output inclusive_scan_by_key(Where where, Input first, Input last, Values values, Output output,
                             Same same = {}, Combine combine = {}) {
  const auto runs = scanned_by_key<Item<Values>>(
      where, first, last - first, same, [=](int64_t at, bool) { return values[at]; }, combine);
  return steps::transform(where, runs.items, runs.items + (last - first), output,
                          [](const auto& each) { return each.total; });
}
__CUBINET_ALGORITHM(class Values, class Output, class Value = Item<Values>,
                    class Same = std::equal_to<Item<Input>>, class Combine = std::plus<>)
Output exclusive_scan_by_key(Where where, Input first, Input last, Values values, Output output,
                             Value start = {}, Same same = {}, Combine combine = {}) {
  const auto runs = scanned_by_key<Value>(
      where, first, last - first, same,
      [=](int64_t at, bool starts) { return starts ? start : Value(values[at - 1]); }, combine);
  return steps::transform(where, runs.items, runs.items + (last - first), output,
                          [](const auto& each) { return each.total; });
}
__CUBINET_ALGORITHM(class Values, class Keys, class Totals, class Same = std::equal_to<Item<Input>>,
                    class Combine = std::plus<>)
::thrust::pair<Keys, Totals> reduce_by_key(Where where, Input first, Input last, Values values,
                                           Keys keys, Totals totals, Same same = {},
                                           Combine combine = {}) {
  const int64_t count = last - first;
  const auto runs = scanned_by_key<Item<Values>>(
      where, first, count, same, [=](int64_t at, bool) { return values[at]; }, combine);
  const auto old = copy_of(where, first, count);
  const auto* const items = old.items;
  compacted(
      where, count, __CUBINET_AT { return at + 1 == count || !same(items[at], items[at + 1]); },
      [=, ends = runs.items](int64_t place, int64_t at) { totals[place] = ends[at].total; });
  const int64_t kept = compacted(
      where, count, __CUBINET_AT { return at == 0 || !same(items[at - 1], items[at]); },
      [=](int64_t place, int64_t at) { keys[place] = items[at]; });
  return {keys + kept, totals + kept};
}

__CUBINET_ALGORITHM(class Stencil, class Output, class Test)
Output copy_if(Where where, Input first, Input last, Stencil stencil, Output output, Test test) {
  return output + compacted(
                      where, last - first, __CUBINET_AT { return test(stencil[at]); },
                      [=](int64_t place, int64_t at) { output[place] = Item<Input>(first[at]); });
}
__CUBINET_ALGORITHM(class Output, class Test)
Output copy_if(Where where, Input first, Input last, Output output, Test test) {
  return steps::copy_if(where, first, last, first, output, test);
}
__CUBINET_ALGORITHM(class Output, class Test)
Output remove_copy_if(Where where, Input first, Input last, Output output, Test test) {
  return steps::copy_if(where, first, last, output,
                        [=](const Item<Input>& each) mutable { return !test(each); });
}
__CUBINET_ALGORITHM(class Stencil, class Test)
Input remove_if(Where where, Input first, Input last, Stencil stencil, Test test) {
  const auto old = copy_of(where, first, last - first);
  return steps::copy_if(where, old.items, old.items + (last - first), stencil, first,
                        [=](const Item<Stencil>& each) mutable { return !test(each); });
}
__CUBINET_ALGORITHM(class Test) Input remove_if(Where where, Input first, Input last, Test test) {
  return steps::remove_if(where, first, last, first, test);
}
__CUBINET_ALGORITHM(class Value) Input remove(Where where, Input first, Input last, Value value) {
  return steps::remove_if(where, first, last,
                          [=](const Item<Input>& each) { return each == value; });
}
__CUBINET_ALGORITHM(class Output, class Same = std::equal_to<Item<Input>>)
Output unique_copy(Where where, Input first, Input last, Output output, Same same = {}) {
  return output + compacted(
                      where, last - first,
                      __CUBINET_AT { return at == 0 || !same(first[at - 1], first[at]); },
                      [=](int64_t place, int64_t at) { output[place] = Item<Input>(first[at]); });
}
__CUBINET_ALGORITHM(class Same = std::equal_to<Item<Input>>)
Input unique(Where where, Input first, Input last, Same same = {}) {
  const auto old = copy_of(where, first, last - first);
  return steps::unique_copy(where, old.items, old.items + (last - first), first, same);
}
__CUBINET_ALGORITHM(class Values, class Same = std::equal_to<Item<Input>>)
::thrust::pair<Input, Values> unique_by_key(Where where, Input first, Input last, Values values,
                                            Same same = {}) {
  const auto old = copy_of(where, values, last - first);
  const int64_t kept = compacted(
      where, last - first, __CUBINET_AT { return at == 0 || !same(first[at - 1], first[at]); },
      [=, items = old.items](int64_t place, int64_t at) { values[place] = items[at]; });
  return {steps::unique(where, first, last, same), values + kept};
}

/// A kernel's thread has little memory to allocate, and usually few items.
template <class Input, class Less, class Also>
void sort_in_place(Input first, int64_t count, Less& before, Also swap_also) {
  for (int64_t next = 1; next < count; ++next) {
    for (int64_t at = next; at > 0 && before(first[at], first[at - 1]); --at) {
      const Item<Input> held = first[at];
      first[at] = Item<Input>(first[at - 1]), first[at - 1] = held, swap_also(at);
    }
  }
}
__CUBINET_ALGORITHM(class Less = std::less<Item<Input>>)
void stable_sort(Where where, Input first, Input last, Less before = {}) {
  if (!is_host_code) return sort_in_place(first, last - first, before, [](int64_t) {});
  const auto order =
      sorted<Item<Input>>(where, last - first, __CUBINET_AT { return first[at]; }, before);
  where.each(last - first, [=, items = order.items](int64_t at) { first[at] = items[at].key; });
}
__CUBINET_ALGORITHM(class Values, class Less = std::less<Item<Input>>)
void stable_sort_by_key(Where where, Input first, Input last, Values values, Less before = {}) {
  if (!is_host_code) {
    return sort_in_place(first, last - first, before, [=](int64_t at) {
      const Item<Values> held = values[at];
      values[at] = Item<Values>(values[at - 1]), values[at - 1] = held;
    });
  }
  const auto order =
      sorted<Item<Input>>(where, last - first, __CUBINET_AT { return first[at]; }, before);
  const auto old = copy_of(where, values, last - first);
  where.each(last - first, [=, items = order.items, moved = old.items](int64_t at) {
    first[at] = items[at].key, values[at] = moved[items[at].origin];
  });
}
template <class... Given>
void sort(Given... given) {
  steps::stable_sort(given...);
}
template <class... Given>
void sort_by_key(Given... given) {
  steps::stable_sort_by_key(given...);
}

}  // namespace __cubinet::steps
