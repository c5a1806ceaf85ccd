// What the JSON reports share. Every field is always there, and is null where it does not apply.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "bake/variants.h"
#include "formats/read/row_source.h"
#include "texkiln/error.h"

namespace texkiln {

/// Fields keep their order.
using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(bool applies, const Value& value) {
  return applies ? Json(value) : Json();
}

/// The same fields, all null unless they apply.
Json fields_or_nulls(bool apply, Json fields);

/// `preset`, which is null if it is empty, and `params`: the varied ones, with their values as
/// typed.
Json job_fields(const std::string& preset, std::span<const Variant> variant);

/// The `errors` of a report: those that have a place in a preset.
Json errors_of(const Error& error);

Json json_of(const ImageInfo& info);
Json json_of(const PixelPlace& place);

/// Indented, with a last newline. Bytes that are not UTF-8 become U+FFFD, and infinity null.
std::string json_text(const Json& value);

}  // namespace texkiln
