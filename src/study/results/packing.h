#pragma once

#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include "switchback/base/error.h"

namespace switchback {

/// Specialise it for a type that is not plain bytes: `of(value)` ties the members to keep.
template <class Value>
struct Members;

template <class Value>
concept PlainBytes = std::is_trivially_copyable_v<Value>;

class Packer {
 public:
  template <class... Values>
  Packer& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }
  std::string take() { return std::move(bytes_); }

 private:
  template <class Value>
  void put(const Value& value) {
    if constexpr (PlainBytes<Value>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (requires { value.size(); }) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      std::apply(std::ref(*this), Members<Value>::of(value));
    }
  }

  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }
  template <class Value>
  Value next() {
    Value value{};
    get(value);
    return value;
  }

 private:
  void require(std::size_t bytes) const {
    if (bytes > bytes_.size())
      throw InputError("a part is cut short, or from another build of Switchback");
  }
  template <class Value>
  void get(Value& value) {
    if constexpr (PlainBytes<Value>) {
      require(sizeof value);
      std::memcpy(static_cast<void*>(&value), bytes_.data(), sizeof value);
      bytes_.remove_prefix(sizeof value);
    } else if constexpr (requires { value.has_value(); }) {
      value.reset();
      if (next<bool>()) get(value.emplace());
    } else if constexpr (requires { value.size(); }) {
      const auto count = next<std::size_t>();
      require(count);
      value.resize(count);
      for (auto& item : value) get(item);
    } else {
      std::apply(std::ref(*this), Members<Value>::of(value));
    }
  }

  std::string_view bytes_;
};

}  // namespace switchback
