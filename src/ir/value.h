// The result of an instruction, as other instructions refer to it.
#pragma once

#include <cstdint>

namespace texkiln {

class Program;
struct Instruction;

/// arithmetic.h gives these the usual operators.
struct Value {
  Program* program = nullptr;
  std::uint32_t id = 0;  ///< Larger than that of every value it depends on.

  explicit operator bool() const { return program != nullptr; }
  const Instruction* operator->() const;
  friend bool operator==(const Value&, const Value&) = default;
};

}  // namespace texkiln
