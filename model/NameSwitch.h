#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace irscope {

/// The value of the first row that has the name. For rows of several names,
/// which llvm::StringSwitch spells differently in LLVM 21 and 22.
template <class T> class NameSwitch {
public:
  explicit NameSwitch(std::string_view name) : m_name(name) {}

  NameSwitch &on(std::string_view name, T value) {
    if (!m_value && name == m_name)
      m_value = std::move(value);
    return *this;
  }
  NameSwitch &onAny(std::initializer_list<std::string_view> names, T value) {
    return std::ranges::count(names, m_name) ? on(m_name, std::move(value))
                                             : *this;
  }
  T otherwise(T value) const { return m_value.value_or(std::move(value)); }

private:
  std::string_view m_name;
  std::optional<T> m_value;
};

} // namespace irscope
