// Measuring whole commands, which run in the scratch folder.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace texkiln::bench {

struct Usage {
  double cpu_seconds = 0;
  double peak_bytes = 0;
};

/// Runs a line of the shell, in which $texkiln is the program.
Usage usage_of(const std::string& command);

/// The median processor time of several runs of `texkiln bake` on one thread.
double cpu_time(int runs, const std::string& arguments);

/// The "NAME NUMBER" lines that a command prints.
std::map<std::string, double, std::less<>> peer_rates(const std::string& command);

double median(std::vector<double> values);

void print_row(std::string_view what, double seconds, const std::string& verdict = "");

}  // namespace texkiln::bench
