mod migration;
mod schema;
