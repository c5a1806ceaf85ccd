#include "export/output_encoding.h"

#include <algorithm>

#include "base/make_error.h"
#include "base/suggest.h"

namespace texkiln {
namespace {

Codec automatic_codec(const Graph::Output& output) {
  // Blocks would leave a landscape in terraces of 8 bits.
  if (output.plays(role::kHeight)) return Codec::none;
  const PixelType type = output.value->type->pixel;
  return type == PixelType::number   ? Codec::bc4
         : type == PixelType::normal ? Codec::bc5
                                     : Codec::bc7;
}

/// A normal may lose its third channel, since a shader can work that out from the others.
bool keeps_every_channel(Codec codec, Type type) {
  if (codec == Codec::bc1) return type.channels <= 3;
  if (codec == Codec::bc4) return type.channels == 1;
  return codec != Codec::bc5 || type.channels == 2 || type == kNormal;
}

Codec named_codec(const Graph::Output& output, std::string_view name) {
  const Type type = *output.value->type;
  std::optional<Codec> named;
  std::vector<std::string> fitting;
  for (std::size_t i = 1; i < kCodecs.size(); ++i) {
    if (kCodecs[i].name == name) named = static_cast<Codec>(i);
    if (keeps_every_channel(static_cast<Codec>(i), type)) fitting.emplace_back(kCodecs[i].name);
  }
  fitting.emplace_back("auto");
  if (!named) throw bad_input("there is no encoding `{}`; use {}", name, one_of(fitting));
  if (keeps_every_channel(*named, type)) return *named;
  throw bad_input("{} holds {}, but `{}` is {}{}; use --encoding {}, or choose with --out", name,
                  *named == Codec::bc1   ? "three channels and no alpha"
                  : *named == Codec::bc4 ? "one channel"
                                         : "a normal or two channels",
                  output.name, describe(*output.value),
                  type.channels > 1 ? fmt::format(" with {} channels", type.channels) : "",
                  one_of(fitting));
}

void check_dds_header(const Graph::Output& output, const Format& format, const FileOptions& files,
                      Codec codec) {
  if (files.dds_header.empty()) return;
  if (files.dds_header != "classic" && files.dds_header != "dx10") {
    throw bad_input("--dds-header takes classic or dx10, not `{}`", files.dds_header);
  }
  if (format.name != "dds") {
    throw bad_input("--dds-header is for dds, but `{}` is written as {}", output.name, format.name);
  }
  if (files.dds_header == "classic" && codec == Codec::bc7) {
    throw bad_input(
        "the classic DDS header has no name for bc7, which `{}` would be stored in; use "
        "--encoding bc1 or bc3 for it, or leave out --dds-header",
        output.name);
  }
}

}  // namespace

Encoding encoding_for(const Graph::Output& output, const Format& format, const FileOptions& files,
                      bool is_on_map) {
  Codec codec = Codec::none;
  if (!files.encoding.empty()) {
    if (!format.has(Format::blocks)) {
      throw bad_input("{} cannot hold --encoding {}; write {}, by the extension or with --format",
                      format.name, files.encoding, one_of(format_names(Format::blocks)));
    }
    codec =
        files.encoding == "auto" ? automatic_codec(output) : named_codec(output, files.encoding);
  }
  check_dds_header(output, format, files, codec);
  if (codec == Codec::none) {
    const bool holds_metres = is_on_map && !files.bits && output.value->type == kNumber;
    return choose_encoding(format, holds_metres ? 32 : files.bits, output.plays(role::kHeight));
  }
  const Encoding encoding{SampleType::u8, codec};
  if (files.bits.value_or(8) != 8) {
    throw bad_input("{} stores `{}` from 8 bits, not --bits {}; leave out one of the two flags",
                    encoding.blocks().name, output.name, *files.bits);
  }
  return encoding;
}

}  // namespace texkiln
