#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <type_traits>
#include <vector>

using namespace std;

struct Base {
  virtual ~Base() = default;
  int twice() const { return 2 * item.value; }
  Watched item = 4;
};
struct Derived : Base, enable_shared_from_this<Derived> {};
struct Explicit {
  explicit Explicit(int) {}
};

void edit_optionals(ostream& out) {
  optional<Watched> left, right;
  for (int round = 0; round < 100; ++round) {
    Watched item = draw(50);
    optional<int> number = draw(3) ? optional(draw(50)) : nullopt;
    switch (draw(10)) {
      case 0: left = item; break;
      case 1: left = move(item); break;
      case 2: left = right; break;
      case 3: right = move(left); break;
      case 4: swap(left, right); break;
      case 5: left = {}; break;
      case 6: right.emplace(round); break;
      case 7: left = number; break;
      case 8: item = move(left).value_or(7); break;
      default: number = {}, right.reset();
    }
    out << left.value_or(-2) << ' ' << right.value_or(-2) << ' ' << item << ' ' << alive << ' '
        << (left == right) << (left < right) << (item < left) << (number >= 20) << (number != 3.0)
        << (nullopt < left) << (number == optional<double>(round)) << '\n';
  }
}

void edit_pointers(ostream& out) {
  shared_ptr<Base> owners[3];
  weak_ptr<Base> watcher;
  unique_ptr<Base> only;
  int deleted = 0;
  for (int round = 0; round < 100; ++round) {
    auto& left = owners[draw(3)];
    auto& right = owners[draw(3)];
    auto made = make_shared<Derived>();
    switch (draw(11)) {
      case 0: left = made->shared_from_this(); break;
      case 1: left = move(made); break;
      case 2: left = right; break;
      case 3: left = move(right); break;
      case 4: left = nullptr; break;
      case 5: watcher = left; break;
      case 6: left = watcher.lock(); break;
      case 7: only = make_unique<Derived>(); break;
      case 8: left = move(only); break;
      case 9: left.reset((Base*)nullptr, [&](Base*) { ++deleted; }); break;
      default: left.swap(right);
    }
    out << left.use_count() << right.use_count() << made.use_count() << watcher.use_count() << !only
        << (left == right) << (left != nullptr) << ' ' << deleted << ' ' << alive << '\n';
  }
  for (auto& owner : owners) owner.reset();
  unique_ptr<Watched, function<void(Watched*)>> custom(new Watched, [&](Watched* a) { delete a; });
  auto taken = move(custom);
  SEE(bool(custom.get_deleter())), SEE(sizeof only), SEE(make_unique<int[]>(3)[2]);
}

void use_tuples(ostream& out) {
  Watched a = draw(50), b = draw(50), c = 3;
  auto left = tie(a), right = tie(b);
  swap(left, right);
  SEE(a), SEE(b);
  tie(a, ignore) = make_tuple(move(c), 1);
  tie(b, c) = pair<Watched&, int>(a, 9);
  pair<Watched&, Watched&> near(a, c), far(b, c);
  near = far;
  get<0>(make_tuple(ref(b))).value += 100;
  SEE(a), SEE(b), SEE(c);
  tuple<Watched, int> whole(a, 2);
  const tuple<Watched, long> wider = move(whole);
  SEE(get<0>(whole)), SEE(get<long>(wider)), SEE(tuple(1, 2.5) < tuple(1L, 2)),
      SEE(tie(a) == tuple(b));
  pair<Watched, int> both(5, 6);
  SEE(pair<Watched, long>(move(both))), SEE(both), SEE(apply(minus<>(), array{7, 2}));
  transfers = 0;
  SEE(pair<Watched, Watched>(piecewise_construct, tuple(1), tuple())), SEE(transfers);
}

void use_functions(ostream& out) {
  int (*nothing)(const Base&) = nullptr;
  function<int(const Base&)> call = nothing, other = &Base::twice;
  SEE(bool(call)), SEE(bool(function<long(const Base&)>(call))), SEE(other(Base()));
  call = [item = Watched(draw(9))](const Base&) mutable { return ++item.value; };
  other = call;
  SEE(call(Base())), SEE(call(Base())), SEE(other(Base()));
  other = move(call);
  struct Inherits : function<int()> {
    using function::function;
  } first([] { return 3; }), second(first);
  SEE(second());
  SEE(call == nullptr), SEE(invoke(&Base::item, make_unique<Base>())), SEE(alive);
}

void use_numbers(ostream& out) {
  using namespace chrono;
  const duration<int64_t, ratio<2, 6>> thirds(draw(1000) - 500);
  SEE(duration_cast<duration<int, ratio<1, 2>>>(thirds).count());
  SEE(duration_cast<milliseconds>(thirds).count()), SEE(duration<float>(thirds).count());
  SEE((thirds + milliseconds(1)).count()), SEE(thirds < seconds(3)), SEE(ratio<4, -6>::num);
  int items[4];
  atomic<int*> place(items);
  atomic<float> zero(0.f);
  atomic<int> count(INT32_MAX);
  float negative = -0.f;
  SEE(++place - items), SEE(zero.compare_exchange_strong(negative, 1)), SEE(++count < 0);
}

enum Large : long {};
template <class Type, class = void>
constexpr bool has_type = false;
template <class Type>
constexpr bool has_type<Type, void_t<typename Type::type>> = true;
template <class Type, class = void>
constexpr bool is_iterator = false;
template <class Type>
constexpr bool is_iterator<Type, void_t<typename iterator_traits<Type>::value_type>> = true;

template <class Type>
void see_traits(ostream& out) {
  for (const bool holds : {is_integral_v<Type>,
                           is_signed_v<Type>,
                           is_unsigned_v<Type>,
                           is_pointer_v<Type>,
                           is_scalar_v<Type>,
                           is_function_v<Type>,
                           is_array_v<Type>,
                           is_object_v<Type>,
                           is_default_constructible_v<Type>,
                           is_copy_constructible_v<Type>,
                           is_move_constructible_v<Type>,
                           is_copy_assignable_v<Type>,
                           is_move_assignable_v<Type>,
                           is_trivially_destructible_v<Type>,
                           is_nothrow_move_constructible_v<Type>,
                           is_convertible_v<int, Type>,
                           is_invocable_v<Type, Base&>,
                           has_type<common_type<Type, int>>,
                           has_type<underlying_type<Type>>,
                           is_iterator<Type>,
                           is_same_v<decay_t<Type>, Type>})
    out << holds;
  out << '\n';
}
template <class... Types>
void see_all_traits(ostream& out) {
  (see_traits<Types>(out), ...);
}

void exercise(ostream& out) {
  edit_optionals(out), edit_pointers(out), use_tuples(out), use_functions(out), use_numbers(out);
  using Only = unique_ptr<int>;
  see_all_traits<void, bool, wchar_t, const char, int&, int* volatile, int[2], int(Base&), Large,
                 int Base::*, Watched Base::*, int (Base::*)() const, nullptr_t, Only, Explicit,
                 optional<int>, optional<Only>, optional<Explicit>, optional<const Watched>,
                 pair<const int, int>, pair<int&, int>, pair<Only, Explicit>, tuple<int>,
                 tuple<Explicit>, tuple<Only>, tuple<int&>, tuple<const int, int>, array<Only, 2>,
                 vector<int>, string, shared_ptr<int>, function<void(Base&)>>(out);
  SEE(is_same_v<make_unsigned_t<const int>, const unsigned>);
  SEE(is_same_v<make_signed_t<Large>, long>), SEE(is_default_constructible_v<hash<Base>>);
  SEE(is_constructible_v<function<int()>, void (*)()>),
      SEE(is_convertible_v<Only, shared_ptr<long>>);
  SEE(is_convertible_v<pair<int, int>, pair<Explicit, int>>), SEE(conjunction_v<false_type, Base>);
}
