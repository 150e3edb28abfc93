#include "runtime/clang/layouts.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/TargetInfo.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/file_system.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

using namespace clang;

bool is_for_windows(const ASTContext& tree) {
  return tree.getTargetInfo().getTriple().isOSWindows();
}

bool is_torchs(const CXXRecordDecl& record) {
  return file_at(record.getASTContext().getSourceManager(), record.getLocation())
      .starts_with(installed_folders);
}

/// NVRTC reads the stand-ins even where host code has torch's own headers.
bool has_the_layout_of_its_stand_in(const CXXRecordDecl& record) {
  if (record.getName() == "PhiloxCudaState") {  // an earlier torch has a shorter offset
    const auto bits_of = [&](const FieldDecl* each) {
      return record.getASTContext().getTypeSize(each->getType());
    };
    return llvm::equal(llvm::map_range(record.fields(), bits_of), std::array{64U, 64U, 64U, 8U});
  }
  return is_one_of(record.getName(), {"Half", "BFloat16", "complex", "Float8_e4m3fn", "Float8_e5m2",
                                      "GenericPackedTensorAccessor"});
}

const CXXRecordDecl& class_of(const CXXBaseSpecifier& base) {
  return *base.getType()->getAsCXXRecordDecl();
}

// NOLINTBEGIN(misc-no-recursion)
bool has_an_empty_base(const CXXRecordDecl& record) {
  return llvm::any_of(record.bases(), [](const CXXBaseSpecifier& base) {
    return class_of(base).isEmpty() || has_an_empty_base(class_of(base));
  });
}

/// In bits, without the padding at its end.
std::uint64_t end_of_data(const CXXRecordDecl& record) {
  const ASTContext& tree = record.getASTContext();
  const ASTRecordLayout& layout = tree.getASTRecordLayout(&record);
  std::uint64_t end = 0;
  for (const CXXBaseSpecifier& base : record.bases()) {
    const std::uint64_t start = tree.toBits(layout.getBaseClassOffset(&class_of(base)));
    end = std::max(end, start + end_of_data(class_of(base)));
  }
  for (const FieldDecl* field : record.fields()) {
    const std::uint64_t size =
        field->isBitField() ? field->getBitWidthValue() : tree.getTypeSize(field->getType());
    end = std::max(end, layout.getFieldOffset(field->getFieldIndex()) + size);
  }
  return end;
}

class LayoutSearch {
 public:
  explicit LayoutSearch(const ASTContext& tree) : tree_(tree) {}

  bool finds_one_in(QualType given) {
    const Type* type = given.getCanonicalType()->getBaseElementTypeUnsafe();
    if (const QualType pointee = type->getPointeeType(); !pointee.isNull())
      return finds_one_in(pointee);
    if (type->isSpecificBuiltinType(BuiltinType::LongDouble)) return is_for_windows(tree_);
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition() || !seen_.insert(record).second) return false;
    if (may_differ_under_msvc(*record)) return true;
    if (record->isEmpty()) return false;
    // The standard leaves the layout of most of its classes open.
    if (record->isInStdNamespace() && !is_one_of(record->getName(), {"array", "pair", "complex"}))
      return true;
    if (is_torchs(*record)) return !has_the_layout_of_its_stand_in(*record);
    const auto is_in = [&](const auto& part) { return finds_one_in(part.getType()); };
    return llvm::any_of(record->bases(), is_in) ||
           llvm::any_of(llvm::make_pointee_range(record->fields()), is_in);
  }

  bool finds_one_in(llvm::ArrayRef<TemplateArgument> arguments) {
    return llvm::any_of(arguments, [&](const TemplateArgument& each) {
      if (each.getKind() == TemplateArgument::Pack) return finds_one_in(each.pack_elements());
      return each.getKind() == TemplateArgument::Type && finds_one_in(each.getAsType());
    });
  }

 private:
  const ASTContext& tree_;
  llvm::SmallPtrSet<const Decl*, 32> seen_;
};
// NOLINTEND(misc-no-recursion)

/// The two fill the padding at a base's end under different conditions.
bool has_room_after_a_base(const CXXRecordDecl& record) {
  const ASTContext& tree = record.getASTContext();
  const CXXRecordDecl* before = nullptr;
  const auto would_fit = [&](QualType next) {
    return before != nullptr && !before->isEmpty() &&
           llvm::alignTo(end_of_data(*before), tree.getTypeAlign(next)) <
               static_cast<std::uint64_t>(tree.toBits(tree.getASTRecordLayout(before).getSize()));
  };
  for (const CXXBaseSpecifier& base : record.bases()) {
    if (would_fit(base.getType())) return true;
    before = &class_of(base);
  }
  return !record.field_empty() && would_fit(record.field_begin()->getType());
}

}  // namespace

bool may_differ_under_msvc(const CXXRecordDecl& record) {
  const ASTContext& tree = record.getASTContext();
  if (!is_for_windows(tree) || record.isDependentType() || record.isInvalidDecl()) return false;
  const bool is_packed = record.hasAttr<PackedAttr>();
  const auto is_unusual = [&](const FieldDecl* field) {
    return field->hasAttr<NoUniqueAddressAttr>() || field->isZeroLengthBitField() ||
           (field->isBitField() && (record.isUnion() || is_packed || record.getNumBases() != 0));
  };
  if (record.isDynamicClass() || llvm::any_of(record.fields(), is_unusual)) return true;
  if (!has_an_empty_base(record)) return has_room_after_a_base(record);
  if (record.getNumBases() > 1) return true;
  // MinGW keeps a first member apart from an empty base of the same class.
  const bool is_moved = class_of(*record.bases_begin()).isEmpty() && !record.field_empty() &&
                        tree.getFieldOffset(*record.field_begin()) != 0;
  return is_moved || has_room_after_a_base(record);
}

bool may_be_laid_out_otherwise(QualType type, const ASTContext& tree) {
  return LayoutSearch(tree).finds_one_in(type);
}

bool may_be_laid_out_otherwise(const FunctionDecl& kernel) {
  const ASTContext& tree = kernel.getASTContext();
  LayoutSearch search(tree);
  const TemplateArgumentList* arguments = kernel.getTemplateSpecializationArgs();
  return llvm::any_of(
             kernel.parameters(),
             [&](const ParmVarDecl* each) { return search.finds_one_in(each->getType()); }) ||
         (is_for_windows(tree) && arguments != nullptr &&
          search.finds_one_in(arguments->asArray()));
}

}  // namespace cubinet::detail
