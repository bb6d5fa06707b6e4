//! How to build and test a project, and where it starts, as its manifests declare it.

use serde::Serialize;
use serde_json::Value;

use crate::index::{Index, IndexedFile};
use crate::scope::Scope;

/// The scripts and targets that are worth naming.
const TASK_NAMES: &[&str] = &["build", "test", "check", "lint", "typecheck", "dev", "start"];
const MAX_FOLDERS: usize = 4;
#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "Cargo.toml", "package.json", "pyproject.toml", "setup.py", "manage.py", "tox.ini", "pytest.ini", "go.mod",
    "Makefile", "justfile", "Justfile", "pom.xml", "build.gradle", "build.gradle.kts", "CMakeLists.txt",
    "composer.json", "Gemfile", "mix.exs", "Package.swift",
];

/// The commands for one folder.
#[derive(Debug, Clone, Serialize)]
pub struct Task {
    /// Empty for the root; else it ends in `/`.
    pub folder: String,
    pub commands: Vec<String>,
}

/// The tasks and entry points of the outermost manifests in the scope, or else of the nearest above it.
pub fn read(
    index: &Index,
    scope: Scope,
    all: &[IndexedFile],
    in_scope: &[&IndexedFile],
) -> (Vec<Task>, Vec<String>) {
    let mut folders: Vec<&str> = in_scope.iter().filter_map(|file| manifest_folder(&file.path)).collect();
    folders.sort_by_key(|folder| (folder.matches('/').count(), *folder));
    let mut outermost: Vec<&str> = Vec::new();
    for folder in folders {
        if outermost.len() < MAX_FOLDERS && !outermost.iter().any(|outer| folder.starts_with(outer)) {
            outermost.push(folder);
        }
    }
    let is_above = outermost.is_empty();
    if is_above {
        let folders = all.iter().filter_map(|file| manifest_folder(&file.path));
        outermost.extend(
            folders.filter(|folder| scope.path.starts_with(folder)).max_by_key(|folder| folder.len()),
        );
    }
    let (mut tasks, mut entry_points) = (Vec::new(), Vec::new());
    for path in outermost {
        let mut folder = Folder { index, scope, all, path, commands: Vec::new(), entry_points: Vec::new() };
        folder.runners();
        folder.javascript();
        folder.python();
        folder.others();
        entry_points.extend(folder.entry_points.into_iter().filter(|_| !is_above));
        if !folder.commands.is_empty() {
            tasks.push(Task { folder: path.into(), commands: folder.commands });
        }
    }
    (tasks, entry_points)
}

/// Whether a folder looks like a project, without an index of it.
pub fn has_manifest(folder: &std::path::Path) -> bool {
    MANIFESTS.iter().any(|name| folder.join(name).is_file())
}

fn manifest_folder(path: &str) -> Option<&str> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    (MANIFESTS.contains(&name) || is_dotnet_project(name)).then_some(folder)
}

fn is_dotnet_project(name: &str) -> bool {
    [".sln", ".slnx", ".csproj", ".fsproj"].iter().any(|ending| name.ends_with(ending))
}

struct Folder<'f> {
    index: &'f Index<'f>,
    scope: Scope<'f>,
    /// Sorted by path.
    all: &'f [IndexedFile],
    path: &'f str,
    commands: Vec<String>,
    entry_points: Vec<String>,
}

impl Folder<'_> {
    fn has(&self, name: &str) -> bool {
        self.index.root.join(self.path).join(name).is_file()
    }

    fn text(&self, name: &str) -> Option<String> {
        let path = format!("{}{name}", self.path);
        self.all.binary_search_by(|file| file.path.cmp(&path)).ok()?;
        self.index.text(&path).filter(|_| (self.scope.may_read)(&path))
    }

    fn add(&mut self, commands: &[&str]) {
        self.commands.extend(commands.iter().map(|&command| command.to_owned()));
    }

    fn add_named(&mut self, runner: &str, exists: impl Fn(&str) -> bool) {
        self.commands
            .extend(TASK_NAMES.iter().filter(|name| exists(name)).map(|name| format!("{runner} {name}")));
    }

    fn runners(&mut self) {
        for (name, runner) in [("Makefile", "make"), ("justfile", "just"), ("Justfile", "just")] {
            let Some(text) = self.text(name) else { continue };
            let before = self.commands.len();
            self.add_named(runner, |target| {
                let mut rests = text.lines().filter_map(|line| line.strip_prefix(target));
                rests.any(|rest| rest.starts_with([':', ' ']) && rest.contains(':') && !rest.contains(":="))
            });
            if self.commands.len() == before {
                self.add(&[runner]);
            }
        }
    }

    fn javascript(&mut self) {
        let Some(package) =
            self.text("package.json").and_then(|text| serde_json::from_str::<Value>(&text).ok())
        else {
            return;
        };
        let locks =
            [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];
        let manager = locks.iter().find(|(lock, _)| self.has(lock)).map_or("npm", |(_, manager)| manager);
        self.add_named(&format!("{manager} run"), |script| package["scripts"][script].is_string());
        let file = |value: &Value| Some(format!("{}{}", self.path, value.as_str()?.trim_start_matches("./")));
        let programs = package["bin"].as_object().into_iter().flatten();
        let programs = programs.filter_map(|(name, path)| Some(format!("{name} = {}", file(path)?)));
        let index = ["src/index.ts", "src/index.js", "src/main.ts", "src/main.tsx", "src/index.tsx"];
        let index = index.iter().find(|name| self.has(name)).map(|name| format!("{}{name}", self.path));
        let default = self.has("index.js").then(|| format!("{}index.js", self.path));
        let library = index.or(file(&package["main"])).or(default);
        let found: Vec<_> = programs.chain(file(&package["bin"])).chain(library).collect();
        self.entry_points.extend(found);
    }

    fn python(&mut self) {
        let project = self.text("pyproject.toml").unwrap_or_default();
        let runners = [("uv.lock", "uv run ", "uv sync"), ("poetry.lock", "poetry run ", "poetry install")];
        let (_, run, install) =
            runners.into_iter().find(|(lock, ..)| self.has(lock)).unwrap_or(("", "", "pip install -e ."));
        if project.contains("[project]") || project.contains("[tool.poetry]") || self.has("setup.py") {
            self.add(&[install]);
        }
        let mentions_pytest = |name: &&str| self.text(name).is_some_and(|text| text.contains("pytest"));
        let settings = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
        if let Some(script) = ["tests/runtests.py", "runtests.py"].iter().find(|name| self.has(name)) {
            self.add(&[&format!("{run}python {script}")]);
        } else if settings.iter().any(mentions_pytest)
            || ["pytest.ini", "conftest.py", "tests/conftest.py"].iter().any(|name| self.has(name))
        {
            self.add(&[&format!("{run}pytest")]);
        } else if self.has("manage.py") {
            self.add(&[&format!("{run}python manage.py test")]);
        }
        let mut in_scripts = false;
        for line in project.lines().map(str::trim) {
            if line.starts_with('[') {
                in_scripts = matches!(line, "[project.scripts]" | "[tool.poetry.scripts]");
            } else if in_scripts && line.contains('=') && !line.starts_with('#') {
                self.entry_points.push(line.replace(['"', '\''], ""));
            }
        }
    }

    fn others(&mut self) {
        if let Some(manifest) = self.text("Cargo.toml") {
            let all = if manifest.contains("[workspace]") { " --workspace" } else { "" };
            self.add(&[&format!("cargo build{all}"), &format!("cargo test{all}")]);
            self.entry_points.extend(self.has("src/lib.rs").then(|| format!("{}src/lib.rs", self.path)));
        }
        let wrapped = |wrapper: &'static str, tool| if self.has(wrapper) { wrapper } else { tool };
        let (maven, gradle) = (wrapped("./mvnw", "mvn"), wrapped("./gradlew", "gradle"));
        let is_dotnet = self.all.iter().filter_map(|file| file.path.strip_prefix(self.path));
        let is_dotnet = is_dotnet.into_iter().any(|name| !name.contains('/') && is_dotnet_project(name));
        let found = [
            (self.has("go.mod"), "go", &["build ./...", "test ./..."][..]),
            (self.has("pom.xml"), maven, &["package", "test"]),
            (self.has("build.gradle") || self.has("build.gradle.kts"), gradle, &["build", "test"]),
            (self.has("CMakeLists.txt"), "cmake", &["-B build", "--build build"]),
            (
                self.text("CMakeLists.txt")
                    .is_some_and(|text| text.contains("enable_testing") || text.contains("CTest")),
                "ctest",
                &["--test-dir build"],
            ),
            (is_dotnet, "dotnet", &["build", "test"]),
            (self.has("composer.json"), "composer", &["install"]),
            (self.has("phpunit.xml") || self.has("phpunit.xml.dist"), "vendor/bin/phpunit", &[""]),
            (self.has("Gemfile"), "bundle", &["install"]),
            (self.has("Gemfile") && self.has(".rspec"), "bundle exec", &["rspec"]),
            (self.has("Gemfile") && self.has("Rakefile"), "bundle exec", &["rake"]),
            (self.has("mix.exs"), "mix", &["compile", "test"]),
            (self.has("Package.swift"), "swift", &["build", "test"]),
            (self.has("tox.ini"), "tox", &[""]),
        ];
        for (_, tool, uses) in found.into_iter().filter(|(is_present, ..)| *is_present) {
            self.commands.extend(uses.iter().map(|words| format!("{tool} {words}").trim_end().to_owned()));
        }
    }
}
