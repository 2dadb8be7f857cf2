//! Tests of the built `sereno` program, in one binary because linking is the slow part.

#![cfg(test)]

mod model;
mod world;

mod contracts {
    mod boundaries;
    mod client;
    mod docs;
    mod modules;
    mod server;
}

mod recovery;
mod security;

mod scenarios {
    mod agents;
    mod cli;
    mod demo;
    mod environment;
    mod journeys;
    mod morning;
    mod night;
    mod phone;
    mod planning;
    mod projects;
    mod proof;
    mod remote;
    mod ssh;
    mod tools;
}
