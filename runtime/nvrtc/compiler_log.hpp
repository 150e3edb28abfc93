// Reads NVRTC's log.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cubinet::detail {

struct Place {
  std::string file;
  int line = 0;
};

struct LoggedError {
  Place place;  ///< empty for an error from the assembler or about an option
  std::string message;
  std::string shown_line{};          ///< the line as NVRTC read it
  int column = 0;                    ///< in `shown_line`
  std::vector<Place> required_by{};  ///< the instantiations that led here, innermost first

  [[nodiscard]] std::string_view before_caret() const {
    return std::string_view(shown_line).substr(0, column > 0 ? column - 1 : 0);
  }
  /// The header that could not be opened, if that is the error.
  [[nodiscard]] std::optional<std::string> missing_header() const;
};

/// The errors, without the warnings.
std::vector<LoggedError> read_errors(std::string_view log);

struct LoggedWarning {
  Place place;  ///< empty for the assembler's
  int number = 0;
  std::string message;  ///< its first line
};

std::vector<LoggedWarning> read_warnings(std::string_view log);

struct Resources {
  int registers = 0;
  int shared_mem = 0;
  int spill_bytes = 0;
};

/// What the assembler reported for one kernel.
Resources read_resources(std::string_view log, std::string_view symbol);

}  // namespace cubinet::detail
