//! Keeps a redaction marker from being written over the secret that it stands for, by a shell line or a native tool.

use std::path::Path;

use rtk_edit::marker_guard;
use rtk_permissions::RealDisk;
use rtk_sh::{Disk, NewContent, Refusal, Source};

use crate::app::App;

const DOCUMENT_EXTENSIONS: [&str; 6] = ["md", "mdx", "rst", "adoc", "log", "out"];

/// Why these files must not be written.
pub fn refusal(app: &App, contents: &[NewContent]) -> Option<Refusal> {
    let (content, lost) =
        marker_guard::lost_secret(contents, &|| app.redactor(), &|file| is_code_or_document(app, file))?;
    let (line, file) = (lost.line, app.short_path(content.file.as_ref()));
    Some(Refusal {
        reason: format!(
            "This would write a [REDACTED_…] marker over a secret: line {line} of {file} holds the real value, and \
             you were shown only its marker"
        ),
        safer: "Nothing was changed. Edit just the lines that must change, with no marker in the old or the new text, \
                as `sed -i 's/^PORT=.*/PORT=2/' FILE` does; or add lines with `>>`"
            .into(),
    })
}

/// The disk, for following a line into the scripts and patches that it names.
pub struct MarkedFiles<'c>(pub &'c App);

impl Disk for MarkedFiles<'_> {
    fn real_path(&self, path: &str) -> Option<String> {
        RealDisk.real_path(path)
    }

    fn matching(&self, pattern: &str) -> Vec<String> {
        RealDisk.matching(pattern)
    }

    fn is_test(&self, path: &str) -> bool {
        is_test(self.0, path.as_ref())
    }

    fn marked_text(&self, path: &str) -> Option<String> {
        marker_guard::marked_text(path.as_ref())
    }
}

fn is_test(app: &App, file: &Path) -> bool {
    let in_project = app.project_root.as_ref().and_then(|root| file.strip_prefix(root).ok());
    let path = in_project.or(file.file_name().map(Path::new)).unwrap_or(file);
    rtk_text::paths::is_surely_test(&rtk_permissions::shell_text(path.into()))
}

fn is_code_or_document(app: &App, file: &Path) -> bool {
    is_test(app, file)
        || rtk_code::Language::detect(file, "").is_some()
        || file.extension().is_some_and(|found| DOCUMENT_EXTENSIONS.iter().any(|known| found == *known))
}

/// The same as [`refusal`], for an agent's own tool, whose paths may be relative or start with `~`.
pub fn refusal_of_tool(app: &App, mut contents: Vec<NewContent>) -> Option<String> {
    let resolve = |file: &mut String| {
        let (folder, path) = match file.strip_prefix("~/") {
            Some(rest) => (app.places.home.as_deref(), rest),
            None => (app.working_folder(), file.as_str()),
        };
        *file = folder.unwrap_or("".as_ref()).join(path).to_string_lossy().into_owned();
    };
    for content in &mut contents {
        resolve(&mut content.file);
        for part in &mut content.parts {
            if let Source::File(file) = &mut part.source {
                resolve(file);
            }
        }
    }
    Some(format!("rtk: {}", refusal(app, &contents)?))
}
