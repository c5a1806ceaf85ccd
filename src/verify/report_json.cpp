#include "verify/report_json.h"

#include <fmt/format.h>

#include <array>

#include "base/suggest.h"

namespace texkiln {

Json fields_or_nulls(bool apply, Json fields) {
  if (apply) return fields;
  for (Json& value : fields) value = nullptr;
  return fields;
}

Json job_fields(const std::string& preset, std::span<const Variant> variant) {
  Json params = Json::object();
  for (const Variant& each : variant) params[each.param] = each.value;
  return {{"preset", or_null(!preset.empty(), preset)}, {"params", params}};
}

Json errors_of(const Error& error) {
  const auto fields_of = [](const SourcePlace& place) {
    return Json{{"file", place.file}, {"line", place.line}, {"column", place.column}};
  };
  Json errors = Json::array();
  for (const Diagnostic& one : error.diagnostics()) {
    Json& fields = errors.emplace_back(fields_of(one.place));
    fields["message"] = one.message;
    fields["hint"] = or_null(!one.hint.empty(), one.hint);
    fields["calls"] = Json::array();
    for (const SourcePlace& call : one.calls) fields["calls"].push_back(fields_of(call));
  }
  return errors;
}

Json json_of(const ImageInfo& info) {
  constexpr std::array kKinds = {"unsigned", "signed", "float"};
  // As --format spells it.
  const std::string format =
      info.format == "headerless" ? fmt::format("r{}", info.bits) : lower_case(info.format);
  return {{"format", format},
          {"width", info.width},
          {"height", info.height},
          {"depth", info.depth},
          {"mip_levels", info.mip_levels},
          {"channels", info.channels},
          {"bits", info.bits},
          {"sample_type", kKinds[static_cast<std::size_t>(info.type)]},
          {"notes", info.notes}};
}

Json json_of(const PixelPlace& place) {
  return {{"x", place.x}, {"y", place.y}, {"z", place.z}, {"mip", place.mip}};
}

std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace texkiln
