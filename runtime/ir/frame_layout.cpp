#include "runtime/ir/frame_layout.hpp"

#include <bit>

#include "runtime/base/text.hpp"

namespace cubinet::detail::ir {

void FrameLayout::close_scope() {
  names_.resize(scopes_.back());
  scopes_.pop_back();
}

Offset FrameLayout::allocate(std::size_t size, std::size_t alignment) {
  constexpr std::size_t most = largest_frame - largest_alignment - 8;
  if (size > most || size_ > most - size || alignment > largest_alignment ||
      !std::has_single_bit(alignment)) {
    throw ptx::Unreadable("local variables of more than 1 GiB, or aligned to more than 4096 bytes");
  }
  alignment = std::max<std::size_t>(alignment, 8);
  const std::size_t start = (size_ + alignment - 1) & ~(alignment - 1);
  size_ = start + std::max<std::size_t>((size + 7) / 8 * 8, 8);
  alignment_ = std::max(alignment_, alignment);
  return static_cast<Offset>(start);
}

Slot FrameLayout::add_memory(const ptx::Storage& storage) {
  if (storage.name == "%VAParam") throw ptx::Unreadable("a C-style variadic function");
  const Slot slot{allocate(storage.size, storage.alignment),
                  static_cast<std::uint32_t>(storage.size)};
  names_.push_back({storage.name, 0, {slot, false}});
  return slot;
}

void FrameLayout::add_registers(std::string_view name, std::size_t count) {
  const std::size_t size = std::clamp<std::size_t>(count, 1, 1U << 28U) * 8;
  names_.push_back({name, count, {{allocate(size, 8), 8}, true}});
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

Offset FrameLayout::add_constant(std::uint64_t bits) {
  constants_.push_back(bits);
  return -8 * static_cast<Offset>(constants_.size());
}

Offset FrameLayout::constant(std::uint64_t bits) {
  Offset& place = numbers_[bits];
  if (place == 0) place = add_constant(bits);
  return place;
}

Offset FrameLayout::address_of(Index symbol, std::uint64_t addend, Index position) {
  Offset& place = addresses_[{symbol, addend}];
  if (place != 0) return place;
  place = add_constant(0);
  relocations_.emplace_back(place,
                            Relocation{.symbol = symbol, .position = position, .addend = addend});
  return place;
}

Offset FrameLayout::temporary() {
  if (temporaries_in_use_ == temporaries_.size()) temporaries_.push_back(allocate(8, 8));
  return temporaries_[temporaries_in_use_++];
}

Offset FrameLayout::carry() {
  if (!carry_) carry_ = allocate(8, 8);
  return *carry_;
}

void FrameLayout::finish(Function& function, std::vector<Relocation>& relocations) const {
  function.frame_size = static_cast<std::uint32_t>(size_);
  function.frame_alignment = static_cast<std::uint32_t>(alignment_);
  function.constants.assign(constants_.rbegin(), constants_.rend());
  for (auto [place, relocation] : relocations_) {
    relocation.offset = static_cast<std::uint32_t>(8 * constants_.size() + place);
    relocations.push_back(relocation);
  }
}

}  // namespace cubinet::detail::ir
