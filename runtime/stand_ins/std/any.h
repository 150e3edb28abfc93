#pragma once

#include <cubinet/throw.h>

namespace std {

class any {
  struct Content {
    virtual ~Content() = default;
    virtual Content* clone() const = 0;
    virtual const char* signature() const = 0;
  };
  template <class Type>
  struct Holder : Content {
    template <class... Given>
    explicit Holder(int, Given&&... given) : value(std::forward<Given>(given)...) {}
    Content* clone() const override { return new Holder(0, value); }
    const char* signature() const override { return __cubinet::signature_with<Type>(); }
    Type value;
  };

 public:
  constexpr any() noexcept {}
  template <class Given, class Type = decay_t<Given>,
            enable_if_t<conjunction_v<negation<is_same<Type, any>>, is_copy_constructible<Type>>,
                        int> = 0>
  any(Given&& given) : content_(new Holder<Type>(0, std::forward<Given>(given))) {}
  any(const any& other) : content_(other.content_ ? other.content_->clone() : nullptr) {}
  any(any&& other) noexcept { swap(other); }
  any& operator=(any other) noexcept { return swap(other), *this; }
  ~any() { reset(); }

  template <class Type, class... Given>
  Type& emplace(Given&&... given) {
    reset(), content_ = new Holder<Type>(0, std::forward<Given>(given)...);
    return *__as<Type>();
  }
  void reset() noexcept { delete std::exchange(content_, nullptr); }
  void swap(any& other) noexcept { std::swap(content_, other.content_); }
  bool has_value() const noexcept { return content_ != nullptr; }

  template <class Type>
  Type* __as() const {
    const bool is_it =
        content_ && strcmp(content_->signature(), __cubinet::signature_with<Type>()) == 0;
    return is_it ? &static_cast<Holder<Type>*>(content_)->value : nullptr;
  }

 private:
  Content* content_ = nullptr;
};

template <class Type>
Type* any_cast(any* given) noexcept {
  return given ? given->__as<remove_cv_t<Type>>() : nullptr;
}
template <class Type>
const Type* any_cast(const any* given) noexcept {
  return std::any_cast<Type>(const_cast<any*>(given));
}
template <class Type>
Type any_cast(const any& given) {
  auto* found = given.__as<remove_cvref_t<Type>>();
  if (found == nullptr)
    cubinet_raise("RuntimeError std::bad_any_cast std::bad_cast", "bad any_cast");
  return static_cast<Type>(*found);
}
template <class Type, class... Given>
any make_any(Given&&... given) {
  any made;
  return made.emplace<Type>(std::forward<Given>(given)...), made;
}

}  // namespace std
