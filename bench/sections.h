// The parts of the benchmark that can be run alone. Each prints a table.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

namespace texkiln::bench {

void bench_batches();
void bench_images();
void bench_materials();
void bench_surfaces();
void bench_terrain();

/// Beside another build of the program.
void bench_against(const std::string& older);

inline constexpr auto kSections = std::to_array<std::pair<std::string_view, void (*)()>>({
    {"--batches", bench_batches},
    {"--images", bench_images},
    {"--materials", bench_materials},
    {"--surfaces", bench_surfaces},
    {"--terrain", bench_terrain},
});

}  // namespace texkiln::bench
