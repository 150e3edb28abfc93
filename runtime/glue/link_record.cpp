#include "runtime/glue/link_record.hpp"

#include "runtime/compiler/stand_ins.hpp"

namespace cubinet::detail::glue {

LinkRecord::LinkRecord(const BuildContext& context, const std::string& extension,
                       const std::string& digest) {
  // A server that runs from bundles leaves the store alone.
  if (!context.store || !context.bundles.empty()) return;
  store_ = context.store;
  entry_.id = {digest, digest, context.target.name(), concat("linker+", builder_digest())};
  entry_.label = extension + " linked";
  exists_ = store_->find(entry_.id).has_value();
}

void LinkRecord::write() const {
  try {
    if (store_ && !exists_) store_->put(entry_);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): it only costs time
  }
}

}  // namespace cubinet::detail::glue
