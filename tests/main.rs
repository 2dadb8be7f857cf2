//! Tests of the built `sereno` program, in one binary because linking is the slow part.

#![cfg(test)]

mod world;

mod contracts {
    mod client;
    mod server;
}

mod scenarios {
    mod cli;
}
