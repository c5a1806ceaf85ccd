texkiln_layer(tools
  SOURCES
    compare.cpp compare_report.cpp cracks.cpp heat_map.cpp inspect.cpp inspect_report.cpp
    levels.cpp report_text.cpp seams.cpp
  USES api
  LIBRARIES nlohmann_json::nlohmann_json)
