//! A page of headings, paragraphs and labelled values, wrapped to one width.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::look::{ACCENT, PLAIN, QUIET};
use super::text::{clip, fit, line_width, width, wrap};

/// A value gets a line of its own unless a UUID fits beside its label.
const LEAST_VALUE: usize = 36;

pub struct Sheet {
    pub lines: Vec<Line<'static>>,
    pub cells: usize,
}

impl Sheet {
    pub fn new(cells: usize) -> Self {
        let lines = Vec::new();
        Self { lines, cells }
    }

    pub fn heading(&mut self, title: &str) {
        self.lines.push(Line::default());
        self.text("", title, ACCENT);
    }

    /// Stored text after `lead`, with its later lines indented as far.
    pub fn text(&mut self, lead: &str, text: &str, style: Style) {
        let indent = " ".repeat(width(lead));
        let parts = wrap(text, self.cells.saturating_sub(indent.len()));
        for (index, part) in parts.into_iter().enumerate() {
            let lead = if index == 0 { lead } else { &indent };
            let lead_style = if lead.trim().is_empty() { PLAIN } else { QUIET };
            self.lines.push(Line::from(vec![
                Span::styled(lead.to_owned(), lead_style),
                Span::styled(part, style),
            ]));
        }
    }

    /// A line of parts and separators. It breaks at a separator, which is then left out.
    pub fn parts(&mut self, indent: &str, parts: Line<'static>) {
        let start = |part: &Span<'static>| Line::from(vec![indent.to_owned().into(), part.clone()]);
        let Some((first, rest)) = parts.spans.split_first() else {
            return;
        };
        let mut line = start(first);
        for pair in rest.chunks_exact(2) {
            let needed = width(&pair[0].content) + width(&pair[1].content);
            if line_width(&line) + needed <= self.cells {
                line.extend(pair.to_vec());
            } else {
                let full = std::mem::replace(&mut line, start(&pair[1]));
                self.lines.push(clip(full, self.cells));
            }
        }
        self.lines.push(clip(line, self.cells));
    }

    pub fn facts(&mut self, facts: &[(&str, String)]) {
        let widest = facts.iter().map(|(label, _)| width(label)).max();
        let label_cells = widest.unwrap_or(0) + 4;
        for (label, value) in facts {
            if label_cells + LEAST_VALUE <= self.cells {
                let lead = fit(format!("  {label}"), label_cells).to_string();
                self.text(&lead, value, PLAIN);
            } else {
                self.text("  ", label, QUIET);
                self.text("    ", value, PLAIN);
            }
        }
    }
}
