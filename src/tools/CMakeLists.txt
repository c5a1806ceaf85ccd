texkiln_layer(tools
  SOURCES
    compare.cpp compare_report.cpp cracks.cpp depfile.cpp heat_map.cpp inspect.cpp
    engine_sizes.cpp engines.cpp import_settings.cpp
    inspect_report.cpp levels.cpp report_text.cpp seams.cpp side_file.cpp
    preview/curve.cpp preview/flat.cpp preview/height_field.cpp preview/material.cpp
    preview/picture.cpp preview/preview.cpp preview/relief.cpp preview/sheet.cpp preview/studio.cpp
    preview/subject.cpp preview/variants.cpp preview/watch.cpp
  USES api
  LIBRARIES nlohmann_json::nlohmann_json)
