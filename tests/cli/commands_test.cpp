// Each flag of bake, sample, nodes and presets, seen by its effect.
#include "support/catch.h"
#include "support/shell.h"

namespace texkiln::test {
namespace {

/// `csv` prints a bake's values, `levels` its bytes, `field` a number or string of a JSON report,
/// and `made` the files of the folder. `two` is a preset with two outputs.
const std::string kHelpers = R"sh(set -eo pipefail
bake() { texkiln bake --size 4 "$@"; }
csv() { texkiln bake --size 2x1 -o - --format csv "$@"; }
levels() { texkiln bake --size 2x1 -o - --format raw --bits 8 "$@" | od -An -tu1; }
field() { sed -n "s/^ *\"$1\": \"*\([^\",]*\).*/\1/p"; }
made() { find . -type f -printf '%P\n' | LC_ALL=C sort; }
differ() { ! cmp -s "$1" "$2"; }
two='out a = u; out b = 1 - u'
)sh";

/// Runs each script in a new folder, and compares the words that it prints.
void check_output(std::initializer_list<std::array<const char*, 2>> cases) {
  for (const auto& [script, expected] : cases) {
    const Outcome outcome =
        Shell().run(kHelpers + "{ " + script + "\n} | xargs -0 echo | tr -s ' \\n' ' '");
    INFO(script << "\n" << outcome.err);
    CHECK(outcome.status == 0);
    const std::size_t first = outcome.out.find_first_not_of(' ');
    CHECK(outcome.out.substr(std::min(first, outcome.out.size())) == expected + std::string(" "));
  }
}

void check_refused(int status, std::initializer_list<std::array<const char*, 2>> cases) {
  for (const auto& [script, cause] : cases) {
    const Shell shell;
    const Outcome outcome = shell.run(kHelpers + script);
    INFO(script);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, has(cause));
    CHECK(outcome.out.empty());
    CHECK(shell.files().empty());
  }
}

TEST_CASE("canvas flags place the pixels, and win over the preset") {
  check_output({
      {"csv -e x", "0.25,0.75"},
      {"csv -e 'canvas size=9 extent=2; x' --extent 8", "2,6"},
      {"csv -e 'x + 10 * z + 100 * w' --origin -1,0,1,2", "209.25,209.75"},
      {"csv -e 'x + 10 * y' --size 3x2 --grid vertex", "0,0.5,1 5,5.5,6"},
      {"csv -e x --window -2,5000000000,3,1", "-0.75,-0.25,0.25"},
      {"csv -e 'x > 0.25' --samples 2", "0.5,1"},
      {"csv -e 'perlin(freq=1.3)' --wrap x --window 0,0,3,1 | awk -F, '{print $1 == $3, $1 == $2}'",
       "1 0"},
      {"for s in 0 1 1 18446744073709551615; do csv -e 'white()' --seed $s; done | uniq | wc -l",
       "3"},
  });
}

TEST_CASE("storage flags set what is stored") {
  check_output({
      {"levels -e u", "159 223"},
      {"levels -e \"$two\" --out b", "191 64"},
      {"levels -e 'out a(range=0..2) = u'", "32 96"},
      {"levels -e u --range -0.25..0.75", "128 255"},
      {"levels -e u --range auto", "0 255"},
      {"levels -e 'rgb(0.5, 0, u > 0.5)'", "188 0 0 188 0 255"},
      {"for g in up down; do levels -e 'normal(0.75 * y)' --size 1 --green $g; done",
       "128 204 230 128 51 230"},
      {"for b in 8 16; do bake -e \"$two\" --bits $b -o ./ --json | field bits; done", "8 8 16 16"},
      {"bake -e 'out height = u; out mask = u' -o ./ --json | field bits", "16 8"},
      {"levels -e 'out a = 0.5' --size 16x1 --dither | xargs -n 1 | sort -u", "127 128"},
      {"levels -e 'out a = z' --size 2x1x2 --atlas 2", "64 64 191 191"},
      {"bake -e u --mips -o '{mip}.r8'; cat 0.r8 | wc -c; cat 1.r8 | wc -c; made",
       "16 4 0.r8 1.r8 2.r8"},
      {"for c in fast small; do bake -e 'perlin()' --size 128 --compress $c -o $c.png --json; done "
       "|"
       " field pixel_hash | uniq | wc -l; (($(wc -c <small.png) < $(wc -c <fast.png)))",
       "1"},
  });
}

TEST_CASE("a source is a name, a file, standard input or text") {
  check_output({
      {"bake terrain --out height -o o/; echo u >'é b.KILN'; bake 'é b.KILN' -o o/; echo u | bake "
       "- -o o/; made",
       "o/graph_height.png o/terrain_height.png o/é b_height.png é b.KILN"},
      {"csv -e 'param a = 1; param b = 1; a + b * x' --set a=-2 --set b=4", "-1,1"},
      {"mkdir a b; echo 'fbm(perlin())' >a/p.kiln; (cd a; bake p.kiln -o 1.png); sleep 1\n"
       "(cd b; TZ=Asia/Tokyo bake ../a/p.kiln -o ../2.png); cmp a/1.png 2.png; echo same",
       "same"},
  });
}

TEST_CASE("-o names the files") {
  check_output({
      {"bake -e \"$two\" -o new/deep/A.PNG --json | field name; made", "a new/deep/A.PNG"},
      {"bake -e \"$two\" -o o/ --format exr; made", "o/graph_a.exr o/graph_b.exr"},
      {"bake -e \"$two\" --seed 7 -o '{preset}/{name}{seed}{{.png'; made",
       "graph/a7{.png graph/b7{.png"},
      {"bake -e u --size 2x2x2 -o 's{z}.png'; made", "s0.png s1.png"},
      {"bake -e u -o a.png; bake -e u -o - --format png | cmp - a.png; made", "a.png"},
      {"bake -e 'white()' --seeds 4..5 -o ./; made; bake -e 'white()' --seed 5 -o a.png\n"
       "cmp a.png *seed5.png; differ a.png *seed4.png",
       "graph_height_seed4.png graph_height_seed5.png"},
      {"bake -e u --tiles 2x1 -o ./; made", "graph_height_x0_y0.png graph_height_x1_y0.png"},
      {"bake -e 'x + y' --size 3 --grid vertex --tiles 2x2 --only 1,0 -o '{x}{y}.csv'; made; cat "
       "10.csv",
       "10.csv 0.5,1 1,1.5"},
      {"bake -e u --tiles 2x2 --shard 0/3 -o '{x}{y}.png'; made", "00.png 11.png"},
      {"echo old >0.csv; bake -e u --size 2x1 --tiles 2x1 --skip-existing -o '{x}.csv' --json | "
       "field skipped; cat *",
       "true false old 0.75"},
  });
}

TEST_CASE("evaluation flags are reported, and change no byte") {
  check_output({
      {"bake -e 'perlin()' --threads 3 --block 17 --simd scalar -o a.png --json >r; bake -e "
       "'perlin()' -o b.png\n"
       "cmp a.png b.png; for f in threads block simd path; do field $f <r; done",
       "3 17 scalar a.png"},
      {"e='erode(perlin(), resolution=16)'; for o in a b; do bake -e \"$e\" --cache c -o $o.exr; "
       "done\n"
       "bake -e \"$e\" -o c.exr; cmp a.exr c.exr; cmp b.exr c.exr; find c -type f | grep -q .; "
       "echo kept",
       "kept"},
  });
}

TEST_CASE("the progress bar shows on a terminal only") {
  check_output(
      {{"c='texkiln bake -e \"normalize(perlin())\" --size 512 -o a.png'\n"
        "for run in 'script -qec' 'bash -c'; do for q in '' --quiet; do\n"
        "$run \"$c $q\" /dev/null 2>&1 | grep -c '%' || true; done; done",
        "1 0 0 0"}});
}

TEST_CASE("warnings give the amount or the cause, and fail under --strict") {
  const Shell shell;
  const Outcome clipped = shell.run(kHelpers + "bake -e '2 * u' -o a.png");
  CHECK(clipped.status == 0);
  CHECK(clipped.out.empty());
  CHECK_THAT(clipped.err, has("50% of the pixels") && has("0.25..1.75"));
  CHECK(shell.run(kHelpers + "bake -e '2 * u' --strict -o a.exr").err.empty());
  check_refused(1, {{"bake -e '2 * u' --tiles 2x1 --strict -o o/", "clipped"},
                    {"bake -e '2 * u' --strict -o - --format png", "clipped"},
                    {"bake -e 'perlin(freq=8)' --strict -o a.png", "falls on the lattice"},
                    {"bake -e 'fbm(perlin(freq=99))' --strict -o a.png", "too fine"},
                    {"bake -e 0.5 --strict -o a.png", "nothing in it depends on position"},
                    {"bake -e 'assert mean(u) > 1; u' -o a.png", "0.5 > 1 is false"}});
}

TEST_CASE("bad arguments exit 2 and write nothing") {
  check_refused(2, {{"texkiln", "Usage"},
                    {"texkiln bkae", "did you mean `bake`?"},
                    {"bake terain -o o/", "did you mean `terrain`?"},
                    {"bake 'perlin()' -o o/", "put -e before it"},
                    {"bake no.kiln -o o/", "No such file"},
                    {"bake -e u", "needs -o"},
                    {"bake terrain -e u -o o/", "one source"},
                    {"bake -e u -o o/ --sise 4", "did you mean `--size`?"},
                    {"bake -e u -o o/ --seed -1", "`seed` cannot be"},
                    {"bake -e u -o o/ --extent nan", "`extent` cannot be"},
                    {"bake -e u -o o/ --out b", "no output `b`"},
                    {"bake -e u -o -", "needs --format"},
                    {"bake -e u -o a.png --format exr", "does not agree"},
                    {"bake -e u -o '{nmae}.png'", "did you mean `{name}`?"},
                    {"bake -e u -o - --format png --json", "cannot both"},
                    {"bake -e \"$two\" -o '{seed}.png'", "put {name} in it"},
                    {"bake -e u --seeds 1..2 -o a.png", "put {seed} in it"},
                    {"bake -e u --tiles 2x2 --shard 0/4 -o '{x}.png'", "put {x} and {y} in it"},
                    {"mkdir a; ln -s a b; bake -e \"$two\" -o '{name}/t.png'", "share the path"},
                    {"bake -e u --tiles 3x1 -o o/", "3 and 6"},
                    {"bake -e u --tiles 2x2 --only 2,0 -o o/", "no tile 2,0"},
                    {"bake -e u --tiles 2x2 --shard 2/2 -o o/", "no shard"},
                    {"echo 1,2 | texkiln sample -e 'slope(x)'", "raster node"},
                    {"echo '1;2' | texkiln sample -e x", "line 1"},
                    {"echo '#N/A,2' | texkiln sample -e x", "line 1"},
                    {"texkiln nodes perln", "did you mean `perlin`?"}});
}

TEST_CASE("sample prints a line for each point") {
  check_output({
      {R"(printf '\xEF\xBB\xBF1\r\n1, 2\r# note\n\n1,2,3,4' | texkiln sample -e 'pack(x, y, z, w)')",
       "1,0,0,0 1,2,0,0 1,2,3,4"},
      {"echo 1 | texkiln sample -e 'param d = 1; out a = x; out b = u / d' --out b --set d=3 "
       "--extent 0.5 --simd scalar",
       "0.666666687"},
      {"printf '1000000000.1\\n1000000000.2\\n' | texkiln sample -e 'perlin(freq=1)' | uniq | wc "
       "-l",
       "2"},
  });
}

TEST_CASE("nodes, presets and --help describe what there is") {
  check_output({
      {"texkiln nodes | grep -c '^  worley '; texkiln nodes worley | grep -o '^Example:'",
       "1 Example:"},
      {"texkiln nodes mix --json | field name", "mix a b t"},
      {"texkiln presets | grep -c '^  terrain '; texkiln presets --json | field name | grep -cx "
       "terrain",
       "1 1"},
      {"texkiln presets terrain --source >t.kiln; bake t.kiln -o a.exr; bake terrain -o b.exr; cmp "
       "a.exr b.exr; echo same",
       "same"},
      {"printf '# Dunes.\\ncanvas wrap=xy\\nparam a = 1 # Height.\\na' >p.kiln; texkiln presets "
       "p.kiln --json | field wrap\n"
       "texkiln bake p.kiln --help | grep -oE 'Dunes.|Height[.]'",
       "xy Dunes. Height."},
  });
}

}  // namespace
}  // namespace texkiln::test
