//! Views output that no process of rtk's is printing.

use std::io::{self, BufRead};

use rtk_filters::Plan;
use rtk_run::Stream;
use rtk_store::Event;

use super::{Sink, Viewer};
use crate::app::App;
use crate::conversation::Conversation;

/// Stands for a command of which nothing is known.
pub const UNNAMED: &str = "unnamed";

/// Output that someone else captured.
pub struct Captured<'c> {
    pub command: &'c str,
    pub status: i32,
    /// The context that will read the view, if it is known for certain.
    pub conversation: Option<&'c Conversation>,
}

impl Captured<'_> {
    pub fn view(&self, app: &App, plan: Plan, mut output: impl BufRead, sink: Sink) -> io::Result<()> {
        let mut viewer = Viewer::new(app, self.command, plan, &mut *sink);
        viewer.folding = self.conversation.map(|conversation| (conversation, self.command));
        while let chunk @ [_, ..] = output.fill_buf()? {
            let length = chunk.len();
            viewer.push(Stream::Out, chunk)?;
            output.consume(length);
        }
        viewer.finish(Event::Pipe, self.command, self.status)
    }
}
