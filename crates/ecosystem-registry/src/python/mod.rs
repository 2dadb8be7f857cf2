//! Python, with unittest and pytest.

mod language;
mod mutations;
mod packages;
mod runners;

use sereno_protocol::Commands;

use sereno_ecosystem_types::ecosystem::{
    Absent, Caches, Ecosystem, Errors, Files, MissingImport, Scripts, Settings, Toolchain, commands, dotted_keys, has,
};
use sereno_ecosystem_types::messages::Missing;
use sereno_ecosystem_types::paths::as_written;
use sereno_ecosystem_types::text::first_group;

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: language::LANGUAGES,
    runners: &[runners::UNITTEST, runners::PYTEST],
    naming: &runners::NAMING,
    files: Files {
        tests: "test_*.py tests.py *_{test,tests}.py",
        test_support: "conftest.py *.ambr",
        foreign: "site-packages/",
        hooks: "conftest.py {site,user}customize.py",
        lock_files: "pylock.toml",
        dependency_lists: "{,*[-_]}{requirements,constraints}{,[-_.]*}.{txt,in} requirements/*.{txt,in} Pipfile \
            environment.{yml,yaml}",
        manifests: "pyproject.toml setup.{py,cfg} .python-version",
        runner_settings: "{,.}pytest.{ini,toml} tox.ini noxfile.py .coveragerc",
        linter_settings: "{,.}ruff.toml .flake8 {,.}pylintrc{,.*} {,.}mypy.ini pyrightconfig.json .isort.cfg",
        generated: "htmlcov/",
        packages: "site-packages",
        entry_points: "{__init__,__main__,setup,manage,wsgi,asgi,noxfile,conftest,admin,apps}.py \
            {settings,management/commands,templatetags,alembic}/",
    },
    caches: Caches {
        reused: ".tox/",
        disposable: "__pycache__/ *.pyc .venv .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ *.egg-info/ .coverage",
        markers: "pyvenv.cfg",
        ..Caches::NONE
    },
    toolchain: Toolchain {
        cache_variables: &[
            ("PIP_CACHE_DIR", "pip"),
            ("UV_CACHE_DIR", "uv"),
            ("UV_PYTHON_INSTALL_DIR", "uv-python"),
            ("WORKON_HOME", "virtualenvs"),
            ("POETRY_CACHE_DIR", "poetry"),
            ("HATCH_DATA_DIR", "hatch"),
            ("CONDA_PKGS_DIRS", "conda"),
        ],
        folders: ".pyenv .local/pipx .local/share/pipx .local/share/pypoetry .local/share/uv/tools",
        roots: &[("PYENV_ROOT", Some(".pyenv")), ("UV_PYTHON_INSTALL_DIR", Some(".local/share/uv/python"))],
        private_files: "pip.conf .condarc conda-meta/state bin/postactivate etc/conda/activate.d/env_vars.sh",
        // Not VIRTUAL_ENV or CONDA_PREFIX, with which Poetry and Pipenv would install into a folder that is read-only.
        variables: "PYENV_VERSION UV_PYTHON PIPENV_VENV_IN_PROJECT POETRY_VIRTUALENVS_IN_PROJECT",
        programs: "python python3",
        version_files: ".pyenv/version",
        ..Toolchain::NONE
    },
    errors: Errors {
        causes: &[r"^E +(assert .*)"],
        unparsable: &[
            r#"^[E ]*File "([^"]+)", line \d+.*\n(?:[E ]{3}.*\n){0,3}[E ]*(?:Syntax|Indentation|Tab)Error: "#,
        ],
        faulty: &[
            r"cannot import name '\w+' from '[\w.]+' \(([^)]+)\)",
            r#"File "([^"]+)", line \d+, in <module>\n(?:  .*\n){1,2}(?:Name|ZeroDivision)Error: "#,
            r"^(\S+\.py):\d+: in <module>\n(?:  .*\n){1,2}E +(?:Name|ZeroDivision)Error: ",
        ],
        missing_import,
        absent,
        ..Errors::NONE
    },
    scripts: Scripts {
        test_commands: &[r"python[\d.]*( -[Bu])* -m (unittest|pytest)|pytest"],
        launchers: &["(uv|poetry|pipenv|pdm) run"],
        interpreters: &[r"python[\d.]*|uv run|\$\(PYTHON\)"],
        programs: modules_run,
        ..Scripts::NONE
    },
    settings_in,
    packages: packages::PACKAGES,
    usual_commands,
    ..Ecosystem::NONE
};

fn settings_in(name: &str) -> Option<Settings> {
    const KEYS: &str = "tool.pytest tool.tox tool.coverage tool.hatch.envs tool.poe tool.pdm.scripts tool.ruff \
        tool.mypy tool.pyright tool.black tool.isort tool.pylint tool.flake8 tool.ty tool.basedpyright tool.pyrefly \
        tool.bandit tool.codespell tool.taskipy tool.importlinter tool.vulture tool.deptry tool.pydocstyle \
        tool.pixi.tasks project.entry-points.pytest11";
    Some(match name {
        "pyproject.toml" => Settings::Keys(|_, _| dotted_keys(KEYS)),
        "setup.py" => Settings::Text(|text| re!(r"(?s)install_requires\s*=\s*\[.*?\]").replace_all(text, "").into()),
        "setup.cfg" => Settings::Text(sections_of_tools),
        _ => return None,
    })
}

fn sections_of_tools(text: &str) -> String {
    let mut is_a_tools = false;
    let lines = text.split_inclusive('\n').filter(|line| {
        if line.trim_start().starts_with('[') {
            is_a_tools = re!("test|tox|coverage|flake8|mypy|isort|pylint|codestyle").is_match(line);
        }
        is_a_tools
    });
    lines.collect()
}

fn usual_commands(files: &[String]) -> Option<Commands> {
    if ["pytest.ini", "conftest.py", "tests/conftest.py"].iter().any(|path| has(files, path)) {
        return Some(commands(None, "python3 -B -m pytest"));
    }
    let test = files.iter().find(|path| re!(r"^(tests?/)?test_[^/]*\.py$").is_match(path))?;
    let start = match test.split_once('/') {
        Some((folder, _)) if !has(files, &format!("{folder}/__init__.py")) => format!(" -s {folder}"),
        _ => String::new(),
    };
    Some(commands(None, &format!("python3 -B -m unittest discover{start}")))
}

fn modules_run(text: &str) -> Vec<String> {
    let run = re!(r"\bpython[\d.]*(?: +-[A-Za-ln-z]+)* +-m +([\w.]+)");
    let modules = run.captures_iter(text);
    modules.map(|found| module_path(&found[1])).collect()
}

fn module_path(module: &str) -> String {
    module.replace('.', "/") + ".py"
}

fn missing_import(output: &str) -> Option<MissingImport> {
    let module = first_group(re!(r"No module named '([\w.]+)'"), output)?;
    Some(MissingImport { name: module.to_owned(), path: module_path(module) })
}

fn absent(command: &str, _exit: i32, output: &str) -> Option<Absent> {
    if re!(r"could not find a pyproject\.toml|No `pyproject\.toml` found").is_match(output) {
        return Some(Absent::file("pyproject.toml"));
    }
    if let Some(file) = first_group(re!(r"(?m)^\S*python[\d.]*: can't open file '([^']+)'"), output) {
        return Some(Absent::file(as_written(command, file)));
    }
    if let Some(module) = first_group(re!(r"(?m)^\S*python[\d.]*: No module named '?([\w.]+)"), output) {
        let tool =
            re!(r"^(pytest|nose2?|coverage|tox|nox|mypy|ruff|black|flake8|pylint|pyright|hypothesis|pip|build)$");
        return Some(if tool.is_match(module) { Absent::program(module) } else { Absent::file(module) });
    }
    if let Some(name) = first_group(re!(r"No module named '(pytest)'|Failed to spawn: `([^`]+)`"), output) {
        return Some(Absent::program(name));
    }
    if let Some(option) = first_group(re!(r"(?:pytest|__main__\.py): error: unrecognized arguments: (\S+)"), output) {
        return Some(Absent::Program(Missing::Plugin { runner: "pytest".to_owned(), option: option.to_owned() }));
    }
    // pytest also says "not found" of a test whose file it could not import.
    let says_none = re!(r"(?m)^ERROR: (file or directory )?not found: |Start directory is not importable")
        .is_match(output)
        && !output.contains("ERROR collecting");
    (says_none || output.split("\nERROR: ").skip(1).any(is_missing_test_module)).then_some(Absent::NoTests)
}

/// unittest reports a missing test module like a failed import inside one, but with no stack frame in the project.
fn is_missing_test_module(error: &str) -> bool {
    let mut frames = error.lines().filter(|line| line.starts_with("  File \""));
    error.lines().next().is_some_and(|heading| heading.contains("(unittest.loader._FailedTest"))
        && frames.all(|frame| frame.contains("loader.py\"") || frame.contains("<frozen "))
}
