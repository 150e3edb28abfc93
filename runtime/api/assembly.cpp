#include "runtime/api/assembly.hpp"

#include "runtime/deploy/manifest.hpp"

namespace cubinet::detail {

std::shared_ptr<Engine> make_engine(std::shared_ptr<Remote> remote,
                                    StatusLine::Write write_status) {
  return std::make_shared<Engine>(
      Engine::Services{std::move(remote), record, std::move(write_status)});
}

}  // namespace cubinet::detail
