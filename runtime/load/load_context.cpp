#include "runtime/load/load_context.hpp"

#include "runtime/base/text.hpp"
#include "runtime/stand_ins/embedded.hpp"

namespace cubinet::detail {

std::string LoadContext::own_builder() const {
  return toolchain ? concat(toolchain->identity, '+', builder_digest()) : "";
}

bool LoadContext::driver_can_load(const std::string& builder) const {
  return !driver_major || cuda_release_of(builder) <= *driver_major;
}

void with_progress(const LoadContext& context,
                   const std::function<void(const LoadContext&)>& build) {
  if (context.progress != nullptr) return build(context);
  Progress progress;
  StatusLine line(context.write_status);
  LoadContext own = context;
  own.progress = &progress;
  own.poll = [&] {
    context.poll();
    // The log says more, and would be written into the line.
    if (const auto text = progress.describe(); !text.empty() && !context.log)
      line.show("cubinet: " + text);
  };
  own.warn = [&](const std::string& warning) {
    line.show({});
    context.warn(warning);
  };
  build(own);
}

bool is_this_cubinet(const std::string& builder) {
  return builder.ends_with(concat('+', builder_digest()));
}

int cuda_release_of(const std::string& builder) {
  return leading_number(between(builder, "-", ".").value_or("")).value_or(0);
}

}  // namespace cubinet::detail
