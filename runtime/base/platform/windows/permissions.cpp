// The part of files.hpp that is about access lists.
#include "runtime/base/platform/files.hpp"
#include "runtime/base/platform/windows/system.hpp"
// These need windows.h first.
#include <aclapi.h>
#include <sddl.h>

#include <array>

namespace cubinet::detail {
namespace {

/// Full access for this user, the system and administrators. The user is named, because an elevated
/// process makes the administrators the owner. Empty if the user cannot be found.
LocalMemory private_access() {
  HANDLE token = nullptr;
  if (::OpenProcessToken(::GetCurrentProcess(), TOKEN_QUERY, &token) == 0) return {};
  const OwnedHandle opened(token);
  struct {
    TOKEN_USER user;
    std::array<std::byte, SECURITY_MAX_SID_SIZE> room;
  } found{};
  DWORD size = 0;
  wchar_t* user = nullptr;
  if (::GetTokenInformation(token, TokenUser, &found, sizeof found, &size) == 0 ||
      ::ConvertSidToStringSidW(found.user.User.Sid, &user) == 0) {
    return {};
  }
  const LocalMemory name(user);
  const std::wstring rules =
      L"D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;FA;;;" + std::wstring(user) + L')';
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  ::ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                         &descriptor, nullptr);
  return LocalMemory(descriptor);
}

bool lets_a_crowd_write(ACCESS_ALLOWED_ACE& rule) {
  constexpr DWORD writing = FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | GENERIC_WRITE | GENERIC_ALL;
  if (rule.Header.AceType != ACCESS_ALLOWED_ACE_TYPE || (rule.Mask & writing) == 0) return false;
  for (const auto crowd : {WinWorldSid, WinAuthenticatedUserSid, WinBuiltinUsersSid}) {
    if (::IsWellKnownSid(&rule.SidStart, crowd) != 0) return true;
  }
  return false;
}

}  // namespace

void create_private_folder(const Path& folder) {
  if (!folder.has_relative_path() || is_folder(folder)) return;
  create_private_folder(folder.parent_path());
  const LocalMemory access = private_access();
  SECURITY_ATTRIBUTES attributes{sizeof attributes, access.get(), FALSE};
  if (::CreateDirectoryW(folder.c_str(), &attributes) != 0) return;
  if (const DWORD error = ::GetLastError(); error != ERROR_ALREADY_EXISTS)
    throw_system_error(error, "cannot create " + to_text(folder));
}

bool others_can_write(const Path& folder) {
  ACL* rules = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (::GetNamedSecurityInfoW(folder.c_str(), SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, nullptr,
                              nullptr, &rules, nullptr, &descriptor) != ERROR_SUCCESS) {
    return false;
  }
  const LocalMemory owner(descriptor);
  if (rules == nullptr) return true;
  void* rule = nullptr;
  for (DWORD i = 0; ::GetAce(rules, i, &rule) != 0; ++i) {
    if (lets_a_crowd_write(*static_cast<ACCESS_ALLOWED_ACE*>(rule))) return true;
  }
  return false;
}

}  // namespace cubinet::detail
