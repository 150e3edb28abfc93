#include "runtime/clang/outliner.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>

#include "runtime/base/text.hpp"
#include "runtime/clang/file_system.hpp"

namespace cubinet::detail {
namespace {

using namespace clang;
using Kind = Outlined::Kind;

/// Clang adds the same attributes by itself to whatever is `constexpr`.
template <class... Attributes>
bool is_marked(const Decl& declaration) {
  const auto is_written = [](const Attr* found) {
    return found != nullptr && !found->isImplicit();
  };
  return (is_written(declaration.getAttr<Attributes>()) || ...);
}

const Decl& without_template(const Decl* declaration) {
  const auto* pattern = dyn_cast<TemplateDecl>(declaration);
  const Decl* inner = pattern != nullptr ? pattern->getTemplatedDecl() : nullptr;
  return inner != nullptr ? *inner : *declaration;
}

bool is_host_only(const FunctionDecl& function) {
  return !is_marked<CUDAGlobalAttr, CUDADeviceAttr>(function) && !function.isConstexpr() &&
         !function.isDefaulted() && !function.isDeleted() && !isa<CXXDeductionGuideDecl>(function);
}

Kind kind_of_function(const FunctionDecl& function) {
  if (function.hasAttr<CUDAGlobalAttr>()) return Kind::kernel;
  // A template that is never defined serves only in `sizeof` and `decltype`.
  if (is_host_only(function) && (function.isDefined() || !function.isTemplated()))
    return Kind::host;
  const bool is_free_operator = function.isOverloadedOperator() && !isa<CXXMethodDecl>(function);
  return is_marked<CUDADeviceAttr>(function) || is_free_operator ? Kind::device : Kind::named;
}

Kind kind_of_variable(const VarDecl& variable) {
  if (is_marked<CUDADeviceAttr, CUDAConstantAttr, CUDASharedAttr>(variable)) return Kind::device;
  if (variable.isConstexpr() || variable.isTemplated()) return Kind::named;
  const bool is_constant = variable.getType().isConstant(variable.getASTContext()) &&
                           variable.hasInit() && variable.hasConstantInitialization();
  return is_constant ? Kind::named : Kind::host;
}

/// Those that NVRTC's stand-ins lack, and of which no kernel needs anything.
bool is_the_hosts(const NamespaceDecl& space) {
  const std::string name = space.getQualifiedNameAsString();
  return name.starts_with("std::") || name.starts_with("pybind11") || name.starts_with("torch::") ||
         name.starts_with("at::indexing");
}

Fields names_of(const Decl& declaration) {
  Fields names;
  const auto add = [&](const NamedDecl* named) {
    if (named != nullptr && named->getIdentifier() != nullptr) names.emplace_back(named->getName());
  };
  if (const auto* guide = dyn_cast<CXXDeductionGuideDecl>(&declaration))
    add(guide->getDeducedTemplate());
  if (const auto* list = dyn_cast<EnumDecl>(&declaration)) llvm::for_each(list->enumerators(), add);
  add(dyn_cast<NamedDecl>(&declaration));
  // A constructor or an operator that is defined outside its class goes with the class.
  if (names.empty()) add(dyn_cast<CXXRecordDecl>(declaration.getDeclContext()));
  return names;
}

/// The class or class template of a parameter, if it has one.
const NamedDecl* class_of(const ParmVarDecl& parameter) {
  const QualType type = parameter.getType().getNonReferenceType().getCanonicalType();
  if (const auto* instance = type->getAs<TemplateSpecializationType>())
    return dyn_cast_or_null<ClassTemplateDecl>(instance->getTemplateName().getAsTemplateDecl());
  return type->getAsCXXRecordDecl();
}

/// Whether only a library's code may name it, and that code may be a kernel's.
bool adapts_a_library(const CXXRecordDecl& record, const SourceManager& sources) {
  const auto* special = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (special == nullptr) return false;
  const std::string name = special->getSpecializedTemplate()->getQualifiedNameAsString();
  const auto for_the_host = [](const CXXMethodDecl* each) {
    return !each->isImplicit() && is_host_only(*each);
  };
  const bool is_the_users =
      users_file(file_at(sources, special->getSpecializedTemplate()->getLocation())).has_value();
  return !name.starts_with("pybind11") &&
         (is_the_users || llvm::none_of(record.methods(), for_the_host));
}

}  // namespace

void Outliner::see(const Token& token) {
  if (std::exchange(follows_template_, false) && token.is(tok::less)) instantiation_ = {};
  if (instantiation_.isValid()) {
    is_for_the_device_ |= token.is(tok::identifier) && token.getIdentifierInfo()->isStr("device");
    if (token.is(tok::semi)) {
      add(is_for_the_device_ ? Kind::device : Kind::host,
          {std::exchange(instantiation_, {}), token.getLocation()});
    }
  } else if (starts_a_statement_ && token.is(tok::kw_template)) {
    instantiation_ = token.getLocation();
    follows_template_ = true;
    is_for_the_device_ = false;
  }
  if (!token.isAnnotation())
    starts_a_statement_ = token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_extern);
}

Outline Outliner::finish(const TranslationUnitDecl& unit) {
  add_scope(unit);
  return std::move(outline_);
}

Outlined* Outliner::add(Kind kind, SourceRange range, Fields names) {
  if (range.isInvalid()) return nullptr;
  const auto [file, first] = sources_.getDecomposedExpansionLoc(range.getBegin());
  const auto [last_file, last] =
      sources_.getDecomposedLoc(sources_.getExpansionRange(range.getEnd()).getEnd());
  const auto index = users_file(file_at(sources_, range.getBegin()));
  if (!index || !files_.contains(*index) || file != last_file || last < first) return nullptr;
  return &outline_.emplace_back(Outlined{kind, *index, first, last, 0, std::move(names)});
}

Fields Outliner::own_classes_of(const FunctionDecl& function) const {
  Fields names;
  for (const ParmVarDecl* parameter : function.parameters()) {
    const NamedDecl* type = class_of(*parameter);
    // Any other may be in use with no word of its name.
    if (type == nullptr || type->getIdentifier() == nullptr || type->getLocation().isMacroID() ||
        !type->getDeclContext()->isFileContext())
      continue;
    const auto home = users_file(file_at(sources_, type->getLocation()));
    if (home && files_.contains(*home)) names.emplace_back(type->getName());
  }
  return names;
}

// NOLINTBEGIN(misc-no-recursion)
void Outliner::add_scope(const DeclContext& scope) {
  for (const Decl* each : scope.noload_decls()) {
    if (each->isImplicit() || each->isFromASTFile()) continue;
    if (!isa<NamespaceDecl, LinkageSpecDecl>(each)) {
      add_declaration(*each);
      continue;
    }
    // A macro may open or close it, and must then stay.
    const auto* linkage = dyn_cast<LinkageSpecDecl>(each);
    if (linkage == nullptr || linkage->hasBraces()) {
      add(Kind::device, each->getBeginLoc());
      add(Kind::device, each->getEndLoc());
    }
    add_scope(*cast<DeclContext>(each));
  }
}

void Outliner::add_declaration(const Decl& declaration) {
  const Decl& inner = without_template(&declaration);
  const auto* record = dyn_cast<CXXRecordDecl>(&inner);
  Kind kind = Kind::named;
  Fields names = names_of(inner);
  if (const auto* function = dyn_cast<FunctionDecl>(&inner)) {
    kind = kind_of_function(*function);
    // An operator that is only `constexpr` may be host code, so it goes with an operand's class.
    if (kind == Kind::device && !is_marked<CUDADeviceAttr>(*function)) {
      names = own_classes_of(*function);
      if (!names.empty()) kind = Kind::named;
    }
  } else if (const auto* variable = dyn_cast<VarDecl>(&inner)) {
    if (isTemplateInstantiation(variable->getTemplateSpecializationKind())) return;
    kind = kind_of_variable(*variable);
  } else if (const auto* directive = dyn_cast<UsingDirectiveDecl>(&inner)) {
    kind = is_the_hosts(*directive->getNominatedNamespace()) ? Kind::host : Kind::device;
  } else if (const auto* brought = dyn_cast<UsingDecl>(&inner)) {
    if (brought->getIdentifier() == nullptr) kind = Kind::device;
  } else if (record != nullptr) {
    if (record->isLambda() || isTemplateInstantiation(record->getTemplateSpecializationKind()))
      return;
    const auto* special = dyn_cast<ClassTemplateSpecializationDecl>(record);
    const auto home =
        special != nullptr
            ? users_file(file_at(sources_, special->getSpecializedTemplate()->getLocation()))
            : std::nullopt;
    if (!(home && files_.contains(*home)) && adapts_a_library(*record, sources_))
      kind = Kind::device;
  }
  if (add(kind, declaration.getSourceRange(), std::move(names)) != nullptr && record != nullptr)
    add_members(*record);
}

void Outliner::add_members(const CXXRecordDecl& record) {
  for (const Decl* each : record.decls()) {
    const auto* befriended = dyn_cast<FriendDecl>(each);
    const Decl* member = befriended != nullptr ? befriended->getFriendDecl() : each;
    if (member == nullptr || member->isImplicit()) continue;
    const Decl& inner = without_template(member);
    if (const auto* nested = dyn_cast<CXXRecordDecl>(&inner)) add_members(*nested);
    const auto* function = dyn_cast<FunctionDecl>(&inner);
    const SourceRange range = each->getSourceRange();
    // A macro may bring its own semicolon, and must not be taken for the start of its neighbour.
    if (range.getEnd().isMacroID()) add(Kind::essential, range.getEnd());
    if (function == nullptr || !is_host_only(*function) || function->getLocation().isMacroID() ||
        range.getEnd().isMacroID())
      continue;
    const auto* method = dyn_cast<CXXMethodDecl>(function);
    const bool is_essential =
        method != nullptr &&
        (isa<CXXConstructorDecl, CXXDestructorDecl>(method) || method->isVirtual() ||
         method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator());
    SourceLocation body;
    if (function->doesThisDeclarationHaveABody() && function->getBody() != nullptr)
      body = function->getBody()->getBeginLoc();
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function);
        constructor != nullptr && body.isValid()) {
      for (const CXXCtorInitializer* initialiser : constructor->inits()) {
        if (initialiser->isWritten() && initialiser->getSourceOrder() == 0)
          body = initialiser->getSourceRange().getBegin();
      }
    }
    if (body.isMacroID()) continue;
    Fields names;
    if (function->getIdentifier() != nullptr) names.emplace_back(function->getName());
    Outlined* added = add(is_essential ? Kind::essential : Kind::member, range, std::move(names));
    if (added != nullptr && body.isValid()) added->body = sources_.getFileOffset(body);
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace cubinet::detail
