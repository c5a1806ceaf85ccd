// Sets of points, read back from their CSV files.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "pipeline/expect.h"

namespace texkiln::test {
namespace {

using Rows = std::vector<std::vector<double>>;

Rows rows_of(const std::string& csv) {
  Rows rows;
  std::istringstream lines(csv);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("x,y")) continue;
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(std::stod(cell));
  }
  std::ranges::sort(rows);
  return rows;
}

Rows points_of(const std::string& text, const std::string& flags = "") {
  return rows_of(Shell().output_of("texkiln bake --format csv -o - -e '" + text + "' " + flags));
}

double distance_between(const std::vector<double>& a, const std::vector<double>& b, bool wraps) {
  const auto gap = [&](int i) { return wraps ? std::remainder(a[i] - b[i], 1.0) : a[i] - b[i]; };
  return std::hypot(gap(0), gap(1));
}

TEST_CASE("points are never nearer than their spacing, across a wrap too, and leave no holes") {
  for (const bool wraps : {false, true}) {
    const Rows points = points_of("points(0.03)", wraps ? "--wrap xy --seed 5" : "");
    double nearest = 1;
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j)
        nearest = std::min(nearest, distance_between(points[i], points[j], wraps));
    }
    double widest_hole = 0;
    for (int i = 0; i < 40 * 40; ++i) {
      const int row = i / 40;
      const std::vector<double> place = {0.1 + i % 40 * 0.02, 0.1 + row * 0.02};
      double hole = 1;
      for (const auto& point : points) hole = std::min(hole, distance_between(place, point, wraps));
      widest_hole = std::max(widest_hole, hole);
    }
    CAPTURE(wraps);
    CHECK(nearest >= 0.03);
    CHECK(widest_hole < 0.045);
  }
}

TEST_CASE("density keeps that share of the same points") {
  const Rows all = points_of("points(0.01)");
  const Rows some = points_of("points(0.01, density=0.5 * (u > 0.5))");
  CHECK(std::ranges::includes(all, some));
  CHECK(some.at(0)[0] > 0.5);
  CHECK(4 * some.size() == Approx(all.size()).epsilon(0.08));
}

TEST_CASE("fields are read at each point") {
  const Rows points = points_of("points(0.1, sum=x + 2 * y, tilt=slope(x))", "--size 64");
  REQUIRE(points.size() > 40);
  for (const auto& point : points) {
    CHECK(point[2] == Approx(point[0] + 2 * point[1]).margin(1e-6));
    CHECK(point[3] == Approx(45).margin(1e-3));
  }
}

TEST_CASE("the points of tiles are together those of the whole, on any threads and SIMD target") {
  const Shell shell;
  shell.write("p.kiln",
              "canvas size=97 extent=3000 grid=vertex\n"
              "out height = erode(200 * fbm(perlin(freq=0.001)), 32)\n"
              "out trees = points(9, density=slope(height) < 9, z=height, size=white())");
  const std::string whole = shell.output_of("texkiln bake p.kiln -o a/; cat a/p_trees.csv");
  CHECK(whole.starts_with("x,y,z,size\n"));
  CHECK(rows_of(whole).size() > 10'000);
  CHECK((rows_of(whole) ==
         rows_of(shell.output_of("texkiln bake p.kiln --tiles 3x2 -o b/; cat b/*.csv"))));
  CHECK((whole == shell.output_of("texkiln bake p.kiln --out trees --threads 3 --simd scalar "
                                  "--format csv -o -")));
}

TEST_CASE("reports, locks and golden files know of points") {
  const Shell shell;
  shell.write("p.kiln", "param k = 1; out height = u; out rocks = points(0.1, size=k * white())");
  const nlohmann::json file =
      json_from(shell, "texkiln bake p.kiln --size 33 --for unity -o a/")["files"].back();
  CHECK(file["points"] == rows_of(shell.output_of("cat a/p_rocks.csv")).size());
  for (const std::string kept : {"--lock p.lock", "--golden golden/"}) {
    const std::string check = "texkiln check p.kiln --size 8 " + kept;
    expect(shell, fmt::format("{0} --update && {0}", check), 0);
    expect(shell, check + " --set k=2", 1, {"rocks"});
  }
}

TEST_CASE("points that cannot be made are refused") {
  const Shell shell;
  const std::string bake = "texkiln bake -o a.csv -e ";
  expect(shell, bake + "'points(1e-6)'", 2, {"the limit is 2^27"});
  expect(shell, bake + "'points(0.1, x=u)'", 2, {"has its `x` already"});
  expect(shell, bake + "'points(0.1, c=rgb(u, v, 0))'", 2, {"a field is a number"});
  expect(shell, bake + "'points(0.1, a=sqrt(u - 0.5))'", 2, {"`a`", "NaN at the point"});
  expect(shell, bake + "'2 * points(0.1)'", 2, {"points"});
  expect(shell, "texkiln bake -o a.png -e 'points(0.1)'", 2, {"written as .csv"});
  CHECK(shell.files().empty());
}

}  // namespace
}  // namespace texkiln::test
