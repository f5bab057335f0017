// The names that headers of higher layers use without their definitions.
#pragma once

namespace throngdb::inline table_layer {

class TableStore;
class Transaction;

}  // namespace throngdb::inline table_layer
