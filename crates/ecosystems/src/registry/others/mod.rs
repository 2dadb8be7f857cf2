//! Languages of which only the files are known. Their tests cannot be listed from source.

use crate::ecosystem::{Caches, Ecosystem, Files, Scripts, Toolchain};
use crate::language::Language;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[
        Language {
            name: "c",
            extensions: "c cc cpp h hpp",
            files_are_listed: true,
            has_braces: true,
            ..Language::NONE
        },
        Language { name: "braced", extensions: "swift dart scala", has_braces: true, ..Language::NONE },
        Language {
            name: "other",
            extensions: "m groovy ex exs erl hs ml fs clj lua pl t r R jl zig nim ps1 vue svelte astro feature",
            ..Language::NONE
        },
    ],
    files: Files {
        tests: "test_*.{c,cc,cpp,lua} *_{test,tests}.{exs,dart,c,cc,cpp} *_spec.lua \
            *[a-z0-9]{Test,Tests,IT}.{swift,scala} !{src/main,app,Sources}/**/*.{swift,scala}",
        lock_files: "Package.resolved",
        manifests: "mix.exs Package.swift pubspec.yaml",
        runner_settings: "CMakeLists.txt",
        linter_settings: ".clang-{format,tidy}",
        ..Files::NONE
    },
    caches: Caches {
        vendored: "deps/ _build/ .build/ .dart_tool/ .zig-cache/",
        markers: "CMakeCache.txt",
        ..Caches::NONE
    },
    toolchain: Toolchain { folders: ".ghcup", variables: "PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR", ..Toolchain::NONE },
    scripts: Scripts { interpreters: &["perl"], ..Scripts::NONE },
    ..Ecosystem::NONE
};
