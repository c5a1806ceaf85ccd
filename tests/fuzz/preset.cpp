// Fuzzes preset text, from its bytes to its instructions. An Error is the only way it may fail.
#include <cstdint>
#include <string_view>

#include "api/baker.h"
#include "api/source.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace texkiln;
  try {
    Source source([](const ImageRequest&) -> LoadedImage {
      throw Error(ErrorKind::bad_input, "there are no images here");
    });
    source.load_text({reinterpret_cast<const char*>(bytes), size}, "<fuzz>");
    Baker baker(source.graph(), engine_options({}), {});
    for (const Graph::Output& output : source.graph().outputs) baker.lower(output);
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
