// Gives each of a function's registers, parameters, local arrays and constants a place in its
// frame.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/ir/ptx_outline.hpp"
#include "runtime/vm/code.hpp"

namespace cubinet::detail::glue {

class FrameLayout {
 public:
  struct Named {
    Slot slot;
    bool is_register;
  };

  explicit FrameLayout(Function& function) : function_(function) { function.constants.clear(); }

  void open_scope() { scopes_.push_back(names_.size()); }
  void close_scope();

  Slot add_memory(const ptx::Storage& storage);
  /// With a `count`, declares `name0`, `name1` and so on.
  void add_registers(std::string_view name, std::size_t count);
  [[nodiscard]] std::optional<Named> find(std::string_view name) const;

  Offset constant(std::uint64_t bits);
  /// A register that is free until `release_temporaries`.
  Offset temporary();
  void release_temporaries() { temporaries_in_use_ = 0; }
  Offset carry() { return carry_ != 0 ? carry_ : carry_ = allocate(8, 8); }

  /// Call one of these last, or after the first block.
  void finish();
  void finish_with_room_for_blocks();

  /// Call it before each later block, which may declare names only in a scope, and use only the
  /// constants that there are.
  void empty_the_room();

 private:
  struct Name {
    std::string_view text;
    std::size_t count;
    Named named;
  };

  struct Room {
    std::size_t start;
    std::size_t names;
  };

  Offset allocate(std::size_t size, std::size_t alignment);
  void declare(const Name& name);

  Function& function_;
  std::size_t size_ = sizeof(FrameHeader);
  std::optional<Room> room_;
  std::vector<Name> names_;
  std::vector<std::size_t> scopes_;
  std::unordered_map<std::uint64_t, Offset> constants_;
  std::vector<Offset> temporaries_;
  std::size_t temporaries_in_use_ = 0;
  Offset carry_ = 0;
};

}  // namespace cubinet::detail::glue
