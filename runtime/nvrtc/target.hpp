#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cubinet::detail {

/// A GPU architecture. `sm_90`, `sm_90a`, `9.0` and a detected Hopper are all the same target.
struct Target {
  int capability = 0;  ///< such as 90
  /// As `sm_100f`: code for the later members of the family too, so without this one's own
  /// instructions.
  bool is_family = false;

  /// Throws `ArgumentError`.
  static Target parse(std::string_view name);

  [[nodiscard]] std::string name() const;
  /// Whether code that was built for the target of that name runs on this one.
  [[nodiscard]] bool is_served_by(std::string_view built) const;
  /// Whether this is `first`, or a later member of its family.
  [[nodiscard]] bool follows(int first) const;

  /// The earlier targets whose cubins run on this one too, the nearest first.
  [[nodiscard]] std::vector<Target> forerunners() const;
  /// Such as `90a`: from Hopper on, with the instructions that only this architecture has.
  [[nodiscard]] std::string number() const;
  /// For NVRTC.
  [[nodiscard]] std::string option(std::string_view prefix) const;
};

}  // namespace cubinet::detail
