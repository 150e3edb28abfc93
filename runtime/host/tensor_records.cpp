#include "runtime/host/tensor_records.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "runtime/base/strides.hpp"

namespace cubinet::detail::host {

using cubinet_abi::Int;

std::pair<Int*, Int*> TensorDescription::set_rank(std::size_t rank) {
  constexpr std::size_t usual_rank = 5;  // as many as libtorch keeps in place
  if (const std::size_t room = 2 * std::max(rank, usual_rank); extents.size() < room)
    extents.resize(room);
  const std::pair lists(extents.data(), &extents[extents.size() / 2]);
  dimensions = static_cast<Int>(rank);
  std::tie(sizes, strides) = lists;
  return lists;
}

TensorRecords::~TensorRecords() {
  while (!held_.empty()) framework_.release(take_out(*held_.back()));
}

void TensorRecords::read(TensorRecord* record) {
  if (record->defined == 0) return;
  Held& held = *static_cast<Held*>(record);
  framework_.describe(held.object, held);
  held.elements =
      std::accumulate(held.sizes, held.sizes + held.dimensions, Int{1}, std::multiplies<>());
  held.contiguous =
      held.layout == 0 && is_contiguous(
                              held.dimensions, 1, [&](std::size_t i) { return held.sizes[i]; },
                              [&](std::size_t i) { return held.strides[i]; });
  if (std::exchange(held.is_stale, 0) != 0) fresh_.push_back(&held);
}

TensorRecord* TensorRecords::hold(Framework::Tensor tensor) {
  static TensorRecord undefined = cubinet_abi::undefined_tensor;
  if (tensor == nullptr) return &undefined;
  Held& record = by_address_[tensor];
  record.object = tensor;
  record.defined = 1;
  read(&record);
  return add_reference(record);
}

TensorRecord* TensorRecords::hold_unread(Framework::Tensor object) {
  Held& record = by_address_[object];
  record.object = object;
  record.defined = 1;
  return add_reference(record);
}

TensorRecord* TensorRecords::add_reference(Held& record) {
  ++std::atomic_ref(record.references);
  if (!record.position) {
    framework_.retain(record.object);
    record.position = held_.size();
    held_.push_back(&record);
  }
  return &record;
}

Framework::Tensor TensorRecords::take_out(Held& record) {
  held_.back()->position = record.position;
  held_[record.position.value()] = held_.back();
  record.position.reset();
  held_.pop_back();
  return record.object;
}

void TensorRecords::release(TensorRecord* record) {
  Held& held = *static_cast<Held*>(record);
  if (held.position && std::atomic_ref(held.references) == 0) framework_.release(take_out(held));
}

void TensorRecords::mark_stale() {
  for (Held* record : fresh_) record->is_stale = 1;
  fresh_.clear();
}

}  // namespace cubinet::detail::host
