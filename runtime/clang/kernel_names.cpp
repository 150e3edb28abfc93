#include "runtime/clang/kernel_names.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/file_system.hpp"
#include "runtime/clang/layouts.hpp"
#include "runtime/nvrtc/clang_files.hpp"

namespace cubinet::detail {
namespace {

using namespace clang;

// NOLINTBEGIN(misc-no-recursion)
class Nameable {
 public:
  bool is(const Decl& declaration) {
    if (!seen_.insert(&declaration).second) return true;
    const auto* tag = dyn_cast<TagDecl>(&declaration);
    const DeclContext* scope = declaration.getDeclContext();
    const AccessSpecifier access = declaration.getAccessUnsafe();
    if (scope->isFunctionOrMethod() || access == AS_private || access == AS_protected ||
        (tag != nullptr && !tag->hasNameForLinkage()))
      return false;
    if (const auto* outer = dyn_cast<TagDecl>(scope); outer != nullptr && !is(*outer)) return false;
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&declaration))
      return are(instance->getTemplateArgs().asArray());
    if (const auto* instance = dyn_cast<VarTemplateSpecializationDecl>(&declaration))
      return are(instance->getTemplateArgs().asArray());
    const auto* function = dyn_cast<FunctionDecl>(&declaration);
    const auto* arguments =
        function != nullptr ? function->getTemplateSpecializationArgs() : nullptr;
    return arguments == nullptr || are(arguments->asArray());
  }

  bool is(QualType given) {
    const Type* type = given.getCanonicalType()->getBaseElementTypeUnsafe();
    if (const QualType pointee = type->getPointeeType(); !pointee.isNull()) return is(pointee);
    if (const auto* function = dyn_cast<FunctionProtoType>(type)) {
      return is(function->getReturnType()) &&
             llvm::all_of(function->param_types(), [&](QualType each) { return is(each); });
    }
    const TagDecl* tag = type->getAsTagDecl();
    return tag == nullptr || is(*tag);
  }

 private:
  bool are(llvm::ArrayRef<TemplateArgument> arguments) {
    return llvm::all_of(arguments, [&](const TemplateArgument& each) {
      switch (each.getKind()) {
        case TemplateArgument::Type: return is(each.getAsType());
        case TemplateArgument::Declaration: return is(*each.getAsDecl());
        case TemplateArgument::Integral: return is(each.getIntegralType());
        case TemplateArgument::Template: return is(*each.getAsTemplate().getAsTemplateDecl());
        case TemplateArgument::Pack: return are(each.pack_elements());
        default: return true;
      }
    });
  }

  llvm::SmallPtrSet<const Decl*, 32> seen_;
};
// NOLINTEND(misc-no-recursion)

PrintingPolicy naming_policy(const Decl& entity) {
  PrintingPolicy policy(entity.getLangOpts());
  policy.SuppressUnwrittenScope = true;
  policy.SuppressInlineNamespace =
      llvm::to_underlying(PrintingPolicy::SuppressInlineNamespaceMode::All);
  policy.PrintAsCanonical = true;
  policy.FullyQualifiedName = true;
  policy.AlwaysIncludeTypeForTemplateArgument = true;
  policy.UsePreferredNames = false;
  policy.UseEnumerators = false;
  policy.EntireContentsOfLargeArray = true;
  return policy;
}

std::string whole_name(const NamedDecl& entity) {
  const auto file = file_at(entity.getASTContext().getSourceManager(), entity.getLocation());
  if (file.starts_with(cuda_folders) || file.starts_with(installed_folders) ||
      !Nameable().is(entity))
    return {};
  std::string name = "::";
  llvm::raw_string_ostream stream(name);
  entity.getNameForDiagnostic(stream, naming_policy(entity), true);
  return name;
}

}  // namespace

std::string expression_for(const FunctionDecl& kernel) {
  const std::string name = whole_name(kernel);
  if (name.empty() || may_be_laid_out_otherwise(kernel)) return {};
  if (kernel.getDeclContext()->getRedeclContext()->lookup(kernel.getDeclName()).isSingleResult())
    return '&' + name;
  if (!Nameable().is(kernel.getType())) return {};
  const QualType pointer = kernel.getASTContext().getPointerType(kernel.getType());
  return concat('(', pointer.getAsString(naming_policy(kernel)), ")&", name);
}

std::string expression_for(const VarDecl& variable) {
  const std::string name = whole_name(variable);
  if (name.empty() || may_be_laid_out_otherwise(variable.getType(), variable.getASTContext()))
    return {};
  return '&' + name;
}

}  // namespace cubinet::detail
