// The options of CREATE DATABASE that choose a locale.
#pragma once

#include "catalog/catalog_view.h"
#include "parser/ast_node.h"

namespace throngdb::ddl {

bool IsLocaleOption(const ast::Option& option);

// The locale that these options give a copy of `source`, whose objects are in `contents`.
Locale ChooseLocale(ast::List<ast::Option> options, const Database& source,
                    const CatalogView& contents);

}  // namespace throngdb::ddl
