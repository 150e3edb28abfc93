#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct Coded : std::runtime_error {
  explicit Coded(int given) : std::runtime_error("coded"), code(given) {}
  int code;
};
struct Tagged {
  char tag = 't';
};
class Both : public Tagged, public Coded {
 public:
  Both() : Coded(9) {}
};

int ended;
struct Ends {
  ~Ends() { ++ended; }
};
std::mutex guard;

__attribute__((noinline)) int fail(int how) {
  const std::lock_guard<std::mutex> held(guard);
  switch (how % 12) {
    case 0: throw std::invalid_argument("invalid");
    case 1: throw Coded(how);
    case 2: throw Both();
    case 3: throw how;
    case 4: throw "text";
    case 5: throw std::string("string");
    case 6: return std::vector<int>(2).at(how);
    case 7: return std::optional<int>().value();
    case 8: return std::stoi("x");
    case 9: throw std::overflow_error("overflow");
    case 10: throw Tagged();
    default: return how;
  }
}

std::string classify(int how) {
  try {
    return std::to_string(fail(how));
  } catch (const Tagged& caught) {
    return {caught.tag};
  } catch (Coded caught) {
    return caught.what() + std::to_string(caught.code);
  } catch (const std::out_of_range&) {
    return "range";
  } catch (const std::logic_error& caught) {
    return std::string("logic ") + caught.what();
  } catch (const std::runtime_error& caught) {
    return caught.what();
  } catch (const std::bad_optional_access&) {
    return "optional";
  } catch (int number) {
    return "int " + std::to_string(number);
  } catch (const char* text) {
    return text;
  } catch (...) {
    return "other";
  }
}

// A handler sees what the body did to each local.
std::string progress(int seed) {
  std::string seen;
  int step = 0, total = seed;
  const Ends outside;
  for (int i = 0; i < 14; ++i) {
    try {
      step = 1, total += i;
      if (i == 2) continue;
#if 1
      if (i == 12) break;
#endif
      total += fail(seed + i);
      step = 2;
    } catch (const std::exception&) {
      const Ends in_handler;
      seen += std::to_string(step * total) + ',';
      continue;
    } catch (...) {
      total *= 3;
    }
    seen += std::to_string(step) + ';';
  }
  return seen + std::to_string(total);
}

#define GUARDED(...) \
  try {              \
    __VA_ARGS__;     \
  } catch (Coded&) { \
    seen += "m";     \
  }

std::string nested(int seed) {
  std::string seen;
  try {
    try {
      GUARDED(fail(seed))
    } catch (std::logic_error&) {
      try {
        fail(3);
      } catch (int) {
        seen += "i";
      }
      throw;
    } catch (int) {
      throw Coded(4);
    }
    seen += "-";
  } catch (const std::exception&) {
    const std::exception_ptr kept = std::current_exception();
    try {
      std::rethrow_exception(kept);
    } catch (const Coded& again) {
      seen += std::to_string(again.code);
    } catch (...) {
      seen += "e";
    }
  } catch (...) {
    seen += "?";
  }
  if (seed % 2 == 0) try {
      seen += "t";
    } catch (int) {
    }
  else
    seen += "f";
  return seen;
}

struct Left : Tagged {};
struct Right : Tagged {};
struct Twice : Left, Right {};

std::string pointers(int how) {
  static Both both;
  static char letters[] = "letters";
  try {
    switch (how % 9) {
      case 0: throw &both;
      case 1: throw static_cast<const Both*>(&both);
      case 2: throw static_cast<Both*>(nullptr);
      case 3: throw new std::range_error("new");
      case 4: throw +letters;
      case 5: throw nullptr;
      case 6: throw &ended;
      case 7: throw Twice();
      default: throw static_cast<const int*>(&ended);
    }
  } catch (Coded* coded) {
    return coded == nullptr ? "null" : std::to_string(coded->code);
  } catch (const Tagged* const& tagged) {
    return {tagged->tag};
  } catch (std::exception* made) {
    return std::unique_ptr<std::exception>(made)->what();
  } catch (const char* text) {
    return text;
  } catch (void* any) {
    return any == &ended ? "void" : "moved";
  } catch (const Tagged&) {
    return "ambiguous";
  } catch (...) {
    return "other";
  }
}

}  // namespace

std::string run(int64_t seed) {
  ended = 0;
  std::string seen = classify(seed) + ' ' + progress(seed);
  seen += ' ' + nested(seed) + ' ' + pointers(seed);
  return seen + ' ' + std::to_string(ended);
}
