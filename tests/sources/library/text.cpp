#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <iomanip>
#include <limits>
#include <string_view>
#include <vector>

std::string word() {
  std::string text(draw(4) ? draw(6) : draw(30), ' ');
  for (char& letter : text) letter = draw(12) ? 'a' + draw(3) : '~';
  return text;
}

void edit_strings(std::ostream& out) {
  std::string text, other = "other";
  for (int round = 0; round < 300; ++round) {
    const std::string more = word();
    const size_t at = draw(text.size() + 1), from = draw(text.size() + 1), count = draw(9);
    const size_t room = text.capacity();
    const char* before = text.data();
    const int step = draw(22);
    switch (step) {
      case 0: text += more; break;
      case 1: text.append(text, at, count); break;
      case 2: text.append(count, 'x'); break;
      case 3: text.insert(at, text.c_str() + from); break;
      case 4: text.insert(0, count, 'y'); break;
      case 5: out << *text.insert(text.begin() + at, 'z'); break;
      case 6: text.replace(at, count, text, from, 5); break;
      case 7: text.replace(text.begin(), text.begin() + at, more); break;
      case 8: text.erase(at, count); break;
      case 9: out << int(*text.erase(text.begin() + at / 2, text.begin() + at)); break;
      case 10: text = more; break;
      case 11: text = text.c_str() + at; break;
      case 12: text = std::move(other); break;
      case 13: other = std::move(text); break;
      case 14: std::swap(text, other); break;
      case 15: text.resize(count * 5, '.'); break;
      case 16: text.reserve(count * 9); break;
      case 17: text.shrink_to_fit(); break;
      case 18: text.assign(more.rbegin(), more.rend()); break;
      case 19: text.push_back('p'); break;
      case 20: text = {'q', 'r'}; break;
      default:
        other = std::string(text, at) + std::string(more, 0, count).c_str(), other.shrink_to_fit();
    }
    out << '\n' << step << ' ' << text << '|' << other << ' ' << strlen(text.c_str());
    out << " room " << text.capacity();
    if (text.capacity() == room && (step < 12 || step > 14))
      out << " stayed " << (text.data() == before);
    const std::string part = more.substr(0, 2);
    const size_t start = draw(4) ? draw(text.size() + 3) : std::string::npos;
    for (const size_t found :
         {text.find(part, start), text.rfind(part, start), text.find('b'), text.rfind('b'),
          text.find_first_of(part, start), text.find_last_of(part, start),
          text.find_first_not_of(part, start), text.find_last_not_of("ab~", start, 2)})
      out << ' ' << int64_t(found);
    // The size of `memcmp`'s result can depend on where its arguments lie.
    const auto sign = [](int order) { return (order > 0) - (order < 0); };
    out << ' ' << sign(text.compare(more)) << ' '
        << sign(text.compare(text.size() / 2, count, part)) << (text <= more) << (text == other)
        << ("b" > text) << ' ' << std::hash<std::string>()(text);
  }
}

void format_values(std::ostream& out) {
  using Manipulator = std::ios_base& (*)(std::ios_base&);
  const Manipulator manipulators[] = {
      std::hex,       std::dec,       std::oct,         std::left,       std::right,
      std::internal,  std::fixed,     std::scientific,  std::hexfloat,   std::defaultfloat,
      std::showbase,  std::showpos,   std::noshowpos,   std::showpoint,  std::noshowpoint,
      std::uppercase, std::boolalpha, std::noboolalpha, std::nouppercase};
  const double reals[] = {
      0, -0.0, 1e300, 1.0 / 3, -1234567.891, 1e-7, 100, std::numeric_limits<double>::infinity()};
  std::ostringstream stream("0123456789");
  for (int round = 0; round < 300; ++round) {
    stream << manipulators[draw(std::size(manipulators))];
    if (draw(3) == 0) stream << std::setw(draw(16) - 1);
    if (draw(6) == 0) stream << std::setprecision(draw(8) ? draw(12) - 1 : 200);
    if (draw(6) == 0) stream << std::setfill(char('*' + draw(3)));
    const int number = draw(5) ? draw(600) - 300 : 0;
    switch (draw(12)) {
      case 0: stream << number; break;
      case 1: stream << short(number); break;
      case 2: stream << int64_t(number) * 100000000; break;
      case 3: stream << unsigned(number); break;
      case 4: stream << (number > 0); break;
      case 5: stream << uint8_t('a' + draw(9)); break;
      case 6: stream << word(); break;
      case 7: stream << (const void*)intptr_t(number); break;
      case 8: stream << number / 7.f; break;
      case 9: stream << std::endl; break;
      default: stream << reals[draw(8)];
    }
    if (draw(4) != 0) continue;
    out << stream.str() << '|' << stream.tellp() << ' ' << stream.flags() << '\n';
    stream.str(draw(2) ? "" : "old");
  }
  stream << (const char*)nullptr << "lost";
  SEE(stream.str()), SEE(stream.bad());
}

#define PRINT(...) (out << snprintf(text, sizeof text, __VA_ARGS__), out << ' ' << text << '\n')

void exercise(std::ostream& out) {
  edit_strings(out);
  format_values(out);
  char text[48];
  const int64_t wide = (int64_t(draw(9)) << 32) - draw(1000);
  PRINT("%d %d %s", wide, wide + 1, "end");
  PRINT("%f %d %.2e", 7, 0.5f, 1e10);
  PRINT("%lu %zu %hhd %c", unsigned(wide), sizeof wide, 300, 'c');
  PRINT("%*.*f|%-5x|%+05d|%%", 9, 2, 1 / 3.0, 255u, short(-3));
  PRINT("%" PRId64 " %" PRIx64 " %p %d", wide, wide, nullptr, true);
  PRINT("%60s", "cut");
  SEE(PRId64);
  SEE(std::to_string(wide) + std::to_string(~0ul) + std::to_string(-1.5f) + std::to_string('a'));
  SEE(std::string{'a', 'b'}), SEE(std::string{65, 'b'}), SEE(std::string(3, 'b'));
  SEE(std::string("a\0b", 3).size()), SEE(std::string("\xe9") > "z");
  SEE(std::string_view().data() == nullptr);
  static_assert(std::string_view("abc").find("bc") == 1 && std::string_view("ab") < "b");
}
