#include <any>
#include <bitset>
#include <chrono>
#include <complex>
#include <iomanip>
#include <iterator>
#include <list>
#include <variant>
#include <vector>

APART static void edit(std::ostream& out, std::list<Watched>& items, std::list<Watched>& other) {
  const auto place = std::next(items.begin(), draw(items.size() + 1));
  const int value = draw(60);
  switch (draw(12)) {
    case 0: items.push_front(value); break;
    case 1: items.insert(place, 2, value); break;
    case 2: items.erase(place, items.end()); break;
    case 3: items.splice(place, other); break;
    case 4: other.splice(other.begin(), items, items.begin(), place); break;
    case 5: items.sort(), other.sort(), items.merge(other); break;
    case 6: items.reverse(); break;
    case 7: items.unique(); break;
    case 8: items.remove_if([&](const Watched& each) { return each < value; }); break;
    case 9: other = items; break;
    case 10: items.swap(other); break;
    default: items.resize(draw(8), value);
  }
  show(out, items), show(out, other), SEE(items.size()), SEE(items < other);
}

using Choice = std::variant<std::monostate, int, bool, std::string, Watched>;
APART static void choose(std::ostream& out, Choice& own, Choice& other) {
  switch (draw(7)) {
    case 0: own = draw(5); break;
    case 1: own = "text"; break;
    case 2: own.emplace<Watched>(draw(50)); break;
    case 3: own = other; break;
    case 4: other = std::move(own); break;
    case 5: own = true; break;
    default: own.swap(other);
  }
  SEE(own.index()), SEE(own == other), SEE(own < other), SEE(std::holds_alternative<int>(own));
  if (const auto* watched = std::get_if<Watched>(&own)) SEE(*watched);
  SEE(std::visit([](const auto& left,
                    const auto& right) { return std::is_same_v<decltype(left), decltype(right)>; },
                 own, other));
}

APART static void scan(std::ostream& out, const std::string& text) {
  std::istringstream in(text);
  for (int round = 0; round < 6; ++round) {
    int whole = -7;
    double real = -7;
    char letter = '?';
    std::string word = "?";
    switch (draw(7)) {
      case 0: in >> whole; break;
      case 1: in >> std::hex >> whole >> std::dec; break;
      case 2: in >> real; break;
      case 3: in >> letter; break;
      case 4: in >> word; break;
      case 5: std::getline(in, word, ','); break;
      default: in.ignore(3, ' ');
    }
    out << whole << ' ' << real << letter << word << in.eof() << in.fail() << '\n';
    if (draw(2) == 0) in.clear();
  }
}

void exercise(std::ostream& out) {
  std::list<Watched> items{10, 20, 21}, others;
  Choice own, other = Watched(5);
  for (int round = 0; round < 80; ++round) edit(out, items, others), choose(out, own, other);
  constexpr std::variant<int, float> constant = 2.f;
  static_assert(std::get<1>(constant) == 2);

  std::any anything = Watched(3), copy = anything;
  anything = 4;
  SEE(std::any_cast<int>(anything)), SEE(std::any_cast<Watched&>(copy)),
      SEE(std::any_cast<long>(&anything) == nullptr);

  std::bitset<70> bits(draw(1 << 30));
  for (int round = 0; round < 8; ++round) {
    bits[draw(70)].flip(), bits ^= bits << draw(80), bits |= ~bits >> (60 + draw(20));
    SEE(bits), SEE(bits.count());
  }

  // The last bits of these are each library's own.
  const double x = draw(9) - 4.5, y = draw(9) - 3.25;
  const std::complex<double> z(x, y), w(0.5, -2);
  out << std::setprecision(9);
  SEE(z * w + 2.0), SEE(z / w), SEE(1.0 - z), SEE(std::abs(z)), SEE(std::sqrt(z)), SEE(std::exp(z)),
      SEE(std::log(z));
  SEE(std::sin(z)), SEE(std::cos(z)), SEE(std::tanh(z)), SEE(std::pow(z, w)), SEE(std::conj(z)),
      SEE(std::polar(2.0, x));

  for (const char* text : {"12 -3.5e1,ff x", "", "  7", "a,b\n99999999999 1", "1,2,3,"})
    scan(out, text), scan(out, text);
  std::istringstream listed("3 1 2 x");
  const std::vector<int> read{std::istream_iterator<int>(listed), std::istream_iterator<int>()};
  std::copy(std::rbegin(read), std::rend(read), std::ostream_iterator<int>(out, ","));
  SEE(std::empty(read)), SEE(*std::data(read)), SEE(std::div(-7, 2).rem),
      SEE(std::isnormal(1e-40f));
  for (const float each : {0.f, -1e-40f, 2.f, -HUGE_VALF, NAN}) SEE(std::fpclassify(each));
  const std::chrono::milliseconds time(draw(9) * 500 - 2000);
  SEE(std::chrono::floor<std::chrono::seconds>(time).count()),
      SEE(std::chrono::ceil<std::chrono::seconds>(time).count());
  SEE(std::chrono::round<std::chrono::seconds>(time).count());
  std::stringstream both;
  int number = 0;
  both << 41 << " left", both >> number, SEE(number), SEE(both.str());
  size_t used = 0;
  SEE(std::stoi(" -12ab", &used)), SEE(used), SEE(std::stoull("ff", nullptr, 16)),
      SEE(std::stod("2.5e3"));
}
