#include "runtime/vm/frame_layout.hpp"

#include <bit>

#include "runtime/base/text.hpp"

namespace cubinet::detail::glue {

void FrameLayout::close_scope() {
  names_.resize(scopes_.back());
  scopes_.pop_back();
  if (room_ && scopes_.empty()) empty_the_room();
}

Offset FrameLayout::allocate(std::size_t size, std::size_t alignment) {
  constexpr std::size_t most = 1U << 30U;
  if (size > most || size_ > most - size || alignment > 4096 || !std::has_single_bit(alignment)) {
    throw ptx::Unreadable("local variables of more than 1 GiB, or aligned to more than 4096 bytes");
  }
  alignment = std::max<std::size_t>(alignment, 8);
  const std::size_t start = (size_ + alignment - 1) & ~(alignment - 1);
  size_ = start + (size + 7) / 8 * 8;
  if (room_ && (size_ > function_.frame_size || alignment > function_.frame_alignment))
    throw ptx::Unreadable("a block that does not fit its function's frame");
  function_.frame_alignment = std::max(function_.frame_alignment, alignment);
  return static_cast<Offset>(start);
}

void FrameLayout::declare(const Name& name) {
  if (room_ && scopes_.empty()) throw ptx::Unreadable("a declaration that outlives its block");
  names_.push_back(name);
}

Slot FrameLayout::add_memory(const ptx::Storage& storage) {
  if (storage.name == "%VAParam") throw ptx::Unreadable("a C-style variadic function");
  const Slot slot{allocate(storage.size, storage.alignment),
                  static_cast<std::uint32_t>(storage.size)};
  declare({storage.name, 0, {slot, false}});
  return slot;
}

void FrameLayout::add_registers(std::string_view name, std::size_t count) {
  const std::size_t size = std::clamp<std::size_t>(count, 1, 1U << 28U) * 8;
  declare({name, count, {{allocate(size, 8), 8}, true}});
}

std::optional<FrameLayout::Named> FrameLayout::find(std::string_view name) const {
  auto stem = name;
  while (!stem.empty() && is_digit(stem.back())) stem.remove_suffix(1);
  for (auto each = names_.rbegin(); each != names_.rend(); ++each) {
    // Most names start alike, as `%rd` and `%rs` do.
    const auto wanted = each->count == 0 ? name : stem;
    if (!std::equal(wanted.rbegin(), wanted.rend(), each->text.rbegin(), each->text.rend()))
      continue;
    if (each->count == 0) return each->named;
    const std::size_t index =
        leading_number<std::size_t>(name.substr(stem.size())).value_or(each->count);
    if (index < each->count)
      return Named{{each->named.slot.offset + static_cast<Offset>(index * 8), 8}, true};
  }
  return std::nullopt;
}

Offset FrameLayout::constant(std::uint64_t bits) {
  const auto [place, is_new] =
      constants_.try_emplace(bits, -8 * static_cast<Offset>(constants_.size() + 1));
  if (is_new) function_.constants.push_back(bits);
  return place->second;
}

Offset FrameLayout::temporary() {
  if (temporaries_in_use_ == temporaries_.size()) temporaries_.push_back(allocate(8, 8));
  return temporaries_[temporaries_in_use_++];
}

void FrameLayout::finish() {
  function_.frame_size = size_;
  std::reverse(function_.constants.begin(), function_.constants.end());
}

void FrameLayout::finish_with_room_for_blocks() {
  constexpr std::size_t room_size = 512;  // one call's arguments; more would limit recursion
  carry();
  room_ = {size_, names_.size()};
  size_ += room_size;
  finish();
}

void FrameLayout::empty_the_room() {
  size_ = room_.value().start;
  names_.resize(room_.value().names);
  scopes_.clear();
  temporaries_.clear();
  release_temporaries();
}

}  // namespace cubinet::detail::glue
