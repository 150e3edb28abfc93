// Libraries specialise their traits for these. Making one is refused.
#pragma once

#include <cubinet/std/string.h>

namespace std {
using wstring = basic_string<wchar_t>;
using u16string = basic_string<char16_t>;
using u32string = basic_string<char32_t>;
using wstring_view = basic_string_view<wchar_t>;
using u16string_view = basic_string_view<char16_t>;
using u32string_view = basic_string_view<char32_t>;
}  // namespace std
