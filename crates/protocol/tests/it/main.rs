mod english_strings;
mod generated;
