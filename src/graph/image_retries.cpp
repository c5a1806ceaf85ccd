#include "graph/image_retries.h"

#include <exception>

namespace texkiln {
namespace {

Graph build_on_largest(const ImageSurvey& survey,
                       const std::function<Graph(const ImageFile* largest)>& build) {
  for (;;) {
    const ImageFile* const assumed = survey.largest;
    try {
      Graph graph = build(assumed);
      if (survey.largest == assumed) return graph;
    } catch (const Error&) {
      if (survey.largest == assumed) throw;  // Otherwise the wrong canvas may be the cause.
    }
  }
}

}  // namespace

Graph build_with_images(ImageFiles& images,
                        const std::function<Graph(const ImageFile* largest)>& build) {
  ImageSurvey& survey = images.survey = {};
  std::exception_ptr refusal;
  try {
    return build_on_largest(survey, build);
  } catch (const Error& error) {
    if (!survey.met_several_channels || error.kind() != ErrorKind::bad_input) throw;
    refusal = std::current_exception();
  }
  survey.reads_grey_as_one = true;
  try {
    return build_on_largest(survey, build);
  } catch (const Error&) {
    std::rethrow_exception(refusal);
  }
}

}  // namespace texkiln
