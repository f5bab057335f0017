// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline session_layer {

class Instance;
class Session;
class Settings;
struct Route;

}  // namespace throngdb::inline session_layer
