//! Java and Kotlin, with Maven and Gradle. Results arrive as JUnit XML.

use crate::ecosystem::{Caches, Ecosystem, Files, Settings, Toolchain};
use crate::language::{Language, unparsable};
use crate::syntax::Grammar;

static JAVA: Grammar = Grammar::new(
    || tree_sitter_java::LANGUAGE.into(),
    include_str!("java/tests.scm"),
    include_str!("java/definitions.scm"),
);
static KOTLIN: Grammar = Grammar::new(
    || tree_sitter_kotlin_ng::LANGUAGE.into(),
    include_str!("kotlin/tests.scm"),
    include_str!("kotlin/definitions.scm"),
);

const JVM: Language =
    Language { name: "jvm", trip: |source| unparsable(source, re!(r"(?m)^package [\w.]+;?\r?\n")), ..Language::NONE };

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &[
        Language { extensions: "java", grammar: Some(&JAVA), ..JVM },
        Language { extensions: "kt", grammar: Some(&KOTLIN), ..JVM },
    ],
    files: Files {
        // `SplitTest.java` under src/main is a product's class.
        tests: "*[a-z0-9]{Test,Tests,IT}.{java,kt} !{src/main,app}/**/*.{java,kt}",
        test_support: "src/?*Test/ src/testFixtures/",
        lock_files: "gradle.lockfile",
        dependency_lists: "libs.versions.toml",
        manifests: "pom.xml {build,settings}.gradle{,.kts}",
        linter_settings: "checkstyle.xml",
        ..Files::NONE
    },
    caches: Caches { reused: ".gradle/", ..Caches::NONE },
    toolchain: Toolchain {
        cache_variables: &[("GRADLE_USER_HOME", "gradle")],
        folders: ".sdkman/candidates",
        roots: &[("JAVA_HOME", None), ("ANDROID_HOME", None)],
        ..Toolchain::NONE
    },
    settings_in: |name| (name == "pom.xml" || name.contains(".gradle")).then_some(Settings::Text(without_dependencies)),
    ..Ecosystem::NONE
};

fn without_dependencies(text: &str) -> String {
    let dependency = re!(
        r"(?s:<dependency>.*?</dependency>)",
        r"|(?m)^[ \t]*(test)?([iI]mplementation|api|[rR]untimeOnly|[cC]ompileOnly)[ (].*",
    );
    dependency.replace_all(text, "").into_owned()
}
