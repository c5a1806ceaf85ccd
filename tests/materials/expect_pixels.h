// Compares what two texts bake.
#pragma once

#include <string>

#include "support/bake.h"
#include "support/catch.h"
#include "texkiln/error.h"

namespace texkiln::test {

inline Settings wrapped(const char* size = "64") { return {{"size", size}, {"wrap", "xy"}}; }

inline void expect_near(const std::string& text, const std::string& other, double margin,
                        const Settings& canvas = {{"size", "64"}}) {
  CAPTURE(text, other);
  CHECK(difference(bake(text, canvas), bake(other, canvas)) <= margin);
}

inline void expect_refusal(const std::string& text, const std::string& words,
                           const Settings& canvas = {{"size", "8"}}) {
  std::string message;
  try {
    bake(text, canvas);
  } catch (const Error& error) {
    message = error.what();
  }
  CAPTURE(text, message, words);
  CHECK(message.find(words) != std::string::npos);
}

}  // namespace texkiln::test
