#include "nodes/channelwise.h"

namespace texkiln {
namespace {

/// The arguments that have channels, and where each was given.
std::pair<std::vector<const Expr*>, std::vector<Span>> operands_of(const Expr& call) {
  std::pair<std::vector<const Expr*>, std::vector<Span>> found;
  auto& [operands, spans] = found;
  for (std::size_t i = 0; i < call.items.size(); ++i) {
    const Expr* argument = call.items[i];
    const Takes takes = call.node->parameters[i].takes;
    if (argument != nullptr && takes == Takes::pixels) {
      operands.push_back(argument);
      spans.push_back(call.item_spans[i]);
    } else if (argument != nullptr && takes == Takes::rest) {
      operands.insert(operands.end(), argument->items.begin(), argument->items.end());
      spans.insert(spans.end(), argument->item_spans.begin(), argument->item_spans.end());
    }
  }
  return found;
}

}  // namespace

Type combined_type(std::span<const Expr* const> operands, std::span<const Span> spans,
                   Combination combination) {
  const Expr* widest = operands[0];
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Type type = *operands[i]->type;
    const Type so_far = *widest->type;
    if (type == kNormal && combination == Combination::arithmetic) {
      throw error_at(spans[i], "arithmetic on a normal would leave it the wrong length",
                     "work on the height instead, mix normals, or read .r, .g and .b");
    }
    const bool both_colors = type.pixel == PixelType::color && so_far.pixel == PixelType::color;
    const bool one_is_number =
        (type == kNumber && so_far != kNormal) || (so_far == kNumber && type != kNormal);
    if (type != so_far && !both_colors && !one_is_number) {
      throw error_at(spans[i], fmt::format("cannot combine {} with {}", describe(*widest),
                                           describe(*operands[i])));
    }
    if (so_far == kNumber || type.channels > so_far.channels) widest = operands[i];
  }
  return *widest->type;
}

Value channel_of(const Channels& channels, int channel, Type result) {
  if (result.has_alpha() && channel == 3 && channels.size() < 4) {
    return channels[0].program->constant(1);
  }
  return channels[channels.size() == 1 ? 0 : channel];
}

Channels unit_length(const Channels& vector) {
  const Value squares = vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
  const Value per_length = 1 / sqrt(squares);
  return {vector[0] * per_length, vector[1] * per_length, vector[2] * per_length};
}

Type channelwise_type(const Arguments& arguments, Combination combination) {
  const auto [operands, spans] = operands_of(arguments.call());
  return combined_type(operands, spans, combination);
}

void lower_in_order(const Site& site) {
  site.lowering.lower_long_chain(site.call(), site.context);
  for (const Expr* argument : site.call().items) {
    if (argument != nullptr && argument->type) site.lowering.lower(*argument, site.context);
  }
}

Value read_operand(const Site& site, const Expr& given, std::string_view parameter, int channel) {
  const Channels channels = site.lowering.lower(given, site.context);
  const Takes takes = site.parameter(parameter).takes;
  const bool has_channels = takes == Takes::pixels || takes == Takes::rest;
  return has_channels ? channel_of(channels, channel, *site.call().type) : channels[0];
}

Channels lower_channels(const Site& site, Combination combination,
                        const std::function<Value(int channel)>& formula) {
  const Type type = *site.call().type;
  const bool keeps_alpha = type.has_alpha() && combination == Combination::arithmetic;
  Channels result;
  for (int channel = 0; channel < (keeps_alpha ? 3 : type.channels); ++channel) {
    result.push_back(formula(channel));
  }
  if (keeps_alpha) {
    const std::vector<const Expr*> operands = operands_of(site.call()).first;
    const auto has_alpha = [](const Expr* each) { return each->type->has_alpha(); };
    const Expr* first = *std::find_if(operands.begin(), operands.end(), has_alpha);
    result.push_back(site.lowering.lower(*first, site.context)[3]);
  }
  return type == kNormal ? unit_length(result) : result;
}

}  // namespace texkiln
