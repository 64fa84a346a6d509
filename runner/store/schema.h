// Makes a store match schema.sql, for this folder.
#pragma once

#include "runner/store/store.h"

// Brings an older store's tables and views up to date, and keeps its rows. It goes inside a transaction, with foreign
// keys off.
void schema_upgrade(Store *store);

// Lets this connection read an older store as if it were up to date, and leaves the file as it is.
void schema_overlay(Store *store);

// Makes the aliases whose names are free.
void schema_add_aliases(Store *store);

// Frees the name, if an alias has it.
void schema_drop_alias(Store *store, const char *name);

// The tables whose first column is "run", or "sheet". A table comes after those that it refers to.
GStrv schema_tables_of(const char *owner);

// A condition on a row of sqlite_schema. An alias, such as `summaries` or `oddsmith_summaries`, is a public name for a
// private view, and gives way to an experiment or a user's own view of that name.
#define IS_ALIAS "(sql = 'CREATE VIEW ' || name || ' AS SELECT * FROM _' || replace(name, 'oddsmith_', ''))"
