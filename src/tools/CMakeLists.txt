texkiln_layer(tools
  SOURCES
    compare.cpp compare_report.cpp cracks.cpp depfile.cpp heat_map.cpp inspect.cpp
    inspect_report.cpp levels.cpp report_text.cpp seams.cpp side_file.cpp
  USES api
  LIBRARIES nlohmann_json::nlohmann_json)
