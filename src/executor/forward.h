// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline executor_layer {

class IndexKeyMaker;
class Portals;
class RowStore;
class StatementContext;

}  // namespace throngdb::inline executor_layer
