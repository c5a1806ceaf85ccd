#include "export/write_image.h"

#include "export/image_pass.h"

namespace texkiln {

void write_image(const Image& image, ImageSpec spec, const std::filesystem::path& path,
                 const EngineOptions& options) {
  spec.type = image.type;
  spec.channels = image.channels;
  spec.width = image.width;
  spec.height = image.height;
  spec.depth = image.depth;
  spec.simd = options.simd;
  Program program({});
  Pass pass = pass_over_image(image, program);
  pass.outputs[0].layout = layout_of(spec);
  OutputFile file(path);
  const std::unique_ptr<BandSink> writer = make_writer(spec, file);
  pass.outputs[0].sink = writer.get();
  Engine({options.threads, options.block, options.simd}).run(pass);
  writer->finish();
  file.commit();
}

}  // namespace texkiln
