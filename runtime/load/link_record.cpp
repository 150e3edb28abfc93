#include "runtime/load/link_record.hpp"

#include "runtime/compile/stand_ins.hpp"

namespace cubinet::detail::glue {
namespace {
constexpr const char* in_blocks_section = "in blocks";
}

LinkRecord::LinkRecord(const BuildContext& context, const std::string& extension,
                       const std::string& digest)
    : store_(context.store_for_records()) {
  if (!store_) return;
  entry_.id = {digest, digest, context.target.name(), concat("linker+", builder_digest())};
  entry_.label = extension + " linked";
  if (const auto found = store_->find(entry_.id)) {
    decoding_ = found->sections.contains(in_blocks_section) ? Program::Decoding::in_blocks
                                                            : Program::Decoding::on_demand;
  }
}

void LinkRecord::write(Program::Decoding quickest) {
  if (!is_wanted()) return;
  if (quickest == Program::Decoding::in_blocks) entry_.sections[in_blocks_section] = "";
  try {
    store_.value().put(entry_);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): it only costs time
  }
}

}  // namespace cubinet::detail::glue
