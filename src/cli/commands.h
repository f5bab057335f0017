// The commands of the `throngdb` program. Each returns the exit status, or throws.
#pragma once

namespace throngdb {

class Settings;

// Runs until SIGINT or SIGTERM.
int Serve(Settings settings);

// Verifies a data folder that no server is using, and prints each fault.
int Check(Settings settings);

}  // namespace throngdb
