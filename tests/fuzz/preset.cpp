// Fuzzes preset text, from its bytes to a few pixels. An Error is the only way it may fail.
#include <cstdint>
#include <string_view>

#include "bake/baker.h"
#include "bake/source.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace texkiln;
  try {
    Source source([](const ImageRequest&) -> LoadedImage {
      throw Error(ErrorKind::bad_input, "there are no images here");
    });
    source.load_text({reinterpret_cast<const char*>(bytes), size}, "<fuzz>");
    Baker baker(source.graph(), engine_options({.threads = 1, .block = 8}));
    std::vector<PassOutput> outputs;
    for (const Graph::Output& output : source.graph().outputs)
      outputs.push_back(baker.lower(output));
    Pass pass = baker.pass(outputs, Rect{1, 1, 5, 3});
    pass.slices = 1;
    // Whole-canvas stages and wide margins would take the fuzzer's time.
    const PassPlan plan = baker.engine().plan(pass);
    if (plan.stages.empty() && plan.schedule.tape.margin.widest() < 4) {
      baker.engine().run_to_memory(pass);
    }
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
