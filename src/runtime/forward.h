// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline runtime_layer {

class Disk;
class File;
class Runtime;

}  // namespace throngdb::inline runtime_layer
